"builtin.module"() ({
  "func.func"() <{function_type = (memref<?xf32>, index, !sve.count, vector<[4]xi1>) -> (), sym_name = "memory"}> ({
  ^bb0(%arg63: memref<?xf32>, %arg64: index, %arg65: !sve.count, %arg66: vector<[4]xi1>):
    %372:2 = "sve.load_multi"(%arg63, %arg64, %arg65) : (memref<?xf32>, index, !sve.count) -> (vector<[4]xf32>, vector<[4]xf32>)
    "sve.store_multi"(%372#1, %372#0, %arg63, %arg64, %arg65) <{operandSegmentSizes = array<i32: 2, 1, 1, 1>}> : (vector<[4]xf32>, vector<[4]xf32>, memref<?xf32>, index, !sve.count) -> ()
    %373 = "sve.load_quad"(%arg63, %arg64, %arg66) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (memref<?xf32>, index, vector<[4]xi1>) -> vector<[4]xf32>
    %374:3 = "sve.load_interleaved"(%arg63, %arg64, %arg66) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (memref<?xf32>, index, vector<[4]xi1>) -> (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>)
    "sve.store_interleaved"(%373, %374#2, %arg63, %arg64) <{operandSegmentSizes = array<i32: 2, 1, 1, 0>}> : (vector<[4]xf32>, vector<[4]xf32>, memref<?xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, vector<[4]xi1>, vector<[16]xi1>) -> (), sym_name = "predicates"}> ({
  ^bb0(%arg60: index, %arg61: vector<[4]xi1>, %arg62: vector<[16]xi1>):
    %362 = "sve.vscale"() <{factor = 1 : i64}> : () -> index
    %363 = "sve.vscale"() <{factor = -4 : i64}> : () -> index
    %364 = "sve.while"(%arg60, %363) <{condition = 7 : i32}> : (index, index) -> vector<[4]xi1>
    %365 = "sve.while_count"(%arg60, %363) <{condition = 0 : i32, elementBits = 32 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %366 = "sve.true_count"() <{elementBits = 8 : i32}> : () -> !sve.count
    %367 = "sve.extract_predicate"(%365) <{position = 3 : i32}> : (!sve.count) -> vector<[4]xi1>
    %368 = "sve.select_predicate"(%365, %arg61, %arg60) : (!sve.count, vector<[4]xi1>, index) -> !sve.count
    %369 = "sve.cast_predicate"(%arg61) : (vector<[4]xi1>) -> vector<[16]xi1>
    %370 = "sve.count_active"(%arg61) : (vector<[4]xi1>) -> index
    %371 = "sve.break"(%arg62, %369) <{inclusive}> : (vector<[16]xi1>, vector<[16]xi1>) -> vector<[16]xi1>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<[4]xi32>, vector<[8]xi16>, vector<[16]xi8>) -> (), sym_name = "arithmetic"}> ({
  ^bb0(%arg57: vector<[4]xi32>, %arg58: vector<[8]xi16>, %arg59: vector<[16]xi8>):
    %356 = "sve.fma_lane"(%arg57, %arg57, %arg57) <{lane = 3 : i32, subtract}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> vector<[4]xi32>
    %357 = "sve.dot"(%arg57, %arg59, %arg59) <{lane = 0 : i32, signedness = 3 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    %358 = "sve.fma_long"(%arg57, %arg58, %arg58) <{half = 1 : i32, signedness = 1 : i32}> : (vector<[4]xi32>, vector<[8]xi16>, vector<[8]xi16>) -> vector<[4]xi32>
    %359 = "sve.rounding_shift"(%arg57, %arg57) <{isUnsigned, saturate}> : (vector<[4]xi32>, vector<[4]xi32>) -> vector<[4]xi32>
    %360 = "sve.narrow"(%arg57, %arg58) <{saturation = 2 : i32, shift = 16 : i32}> : (vector<[4]xi32>, vector<[8]xi16>) -> vector<[8]xi16>
    %361 = "sve.narrow_multi"(%arg57, %arg57) <{interleave, saturation = 0 : i32}> : (vector<[4]xi32>, vector<[4]xi32>) -> vector<[8]xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<[4]xi32>, vector<[4]xf32>) -> (), sym_name = "groups"}> ({
  ^bb0(%arg55: vector<[4]xi32>, %arg56: vector<[4]xf32>):
    %348:2 = "sve.add_multi"(%arg55, %arg55, %arg55) <{operandSegmentSizes = array<i32: 2, 1>}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    %349:2 = "sve.clamp_multi"(%arg55, %arg55, %arg55, %arg55) <{isUnsigned}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    %350:2 = "sve.doubling_mul_high_multi"(%arg55, %arg55, %arg55) <{operandSegmentSizes = array<i32: 2, 1>}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    %351:2 = "sve.max_multi"(%arg55, %arg55, %arg55) <{isUnsigned, operandSegmentSizes = array<i32: 2, 1>}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    %352:2 = "sve.max_multi"(%arg56, %arg56, %arg56, %arg56) <{number, operandSegmentSizes = array<i32: 2, 2>}> : (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> (vector<[4]xf32>, vector<[4]xf32>)
    %353:2 = "sve.min_multi"(%arg55, %arg55, %arg55) <{isUnsigned, operandSegmentSizes = array<i32: 2, 1>}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    %354:2 = "sve.min_multi"(%arg56, %arg56, %arg56) <{number, operandSegmentSizes = array<i32: 2, 1>}> : (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> (vector<[4]xf32>, vector<[4]xf32>)
    %355:2 = "sve.rounding_shift_multi"(%arg55, %arg55, %arg55, %arg55) <{operandSegmentSizes = array<i32: 2, 2>}> : (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) -> (vector<[4]xi32>, vector<[4]xi32>)
    "func.return"() : () -> ()
  }) {arm_streaming} : () -> ()
  "func.func"() <{function_type = (vector<[4]xf32>, vector<[4]xi32>) -> (), sym_name = "shuffles"}> ({
  ^bb0(%arg53: vector<[4]xf32>, %arg54: vector<[4]xi32>):
    %343 = "sve.shuffle"(%arg53, %arg53) <{kind = 5 : i32, offset = 0 : i32, quad}> : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[4]xf32>
    %344 = "sve.shuffle"(%arg53) <{kind = 6 : i32, offset = 0 : i32}> : (vector<[4]xf32>) -> vector<[4]xf32>
    %345 = "sve.shuffle"(%arg53, %344) <{kind = 7 : i32, offset = -4 : i32}> : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[4]xf32>
    %346:2 = "sve.shuffle_multi"(%arg53, %345) <{kind = 1 : i32, quad}> : (vector<[4]xf32>, vector<[4]xf32>) -> (vector<[4]xf32>, vector<[4]xf32>)
    %347 = "sve.lookup"(%arg53, %345, %arg54) : (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xi32>) -> vector<[4]xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "pext_76"}> ({
  ^bb0(%arg52: memref<8xi8>):
    %339 = "arith.constant"() <{value = 0 : index}> : () -> index
    %340 = "sve.true_count"() <{elementBits = 64 : i32}> : () -> !sve.count
    %341 = "sve.extract_predicate"(%340) <{position = 3 : i32}> : (!sve.count) -> vector<[2]xi1>
    %342 = "arith.extui"(%341) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%342, %arg52, %339) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<32xi8>) -> (), sym_name = "pext_68"}> ({
  ^bb0(%arg51: memref<32xi8>):
    %335 = "arith.constant"() <{value = 0 : index}> : () -> index
    %336 = "sve.true_count"() <{elementBits = 16 : i32}> : () -> !sve.count
    %337 = "sve.extract_predicate"(%336) <{position = 3 : i32}> : (!sve.count) -> vector<[8]xi1>
    %338 = "arith.extui"(%337) : (vector<[8]xi1>) -> vector<[8]xi8>
    "vector.store"(%338, %arg51, %335) : (vector<[8]xi8>, memref<32xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<16xi8>) -> (), sym_name = "pext_72"}> ({
  ^bb0(%arg50: memref<16xi8>):
    %331 = "arith.constant"() <{value = 0 : index}> : () -> index
    %332 = "sve.true_count"() <{elementBits = 32 : i32}> : () -> !sve.count
    %333 = "sve.extract_predicate"(%332) <{position = 3 : i32}> : (!sve.count) -> vector<[4]xi1>
    %334 = "arith.extui"(%333) : (vector<[4]xi1>) -> vector<[4]xi8>
    "vector.store"(%334, %arg50, %331) : (vector<[4]xi8>, memref<16xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "urshr_268"}> ({
  ^bb0(%arg49: memref<64xi8>):
    %327 = "arith.constant"() <{value = 0 : index}> : () -> index
    %328 = "memref.get_global"() <{name = @urshr_268_a}> : () -> memref<64xi8>
    %329 = "vector.load"(%328, %327) : (memref<64xi8>, index) -> vector<[16]xi8>
    %330 = "sve.rounding_shift_right"(%329) <{isUnsigned, shift = 3 : i32}> : (vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%330, %arg49, %327) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]> : tensor<64xi8>, sym_name = "urshr_268_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "pext_84"}> ({
  ^bb0(%arg48: memref<64xi8>):
    %319 = "arith.constant"() <{value = 0 : index}> : () -> index
    %320 = "memref.get_global"() <{name = @pext_84_a}> : () -> memref<1xindex>
    %321 = "memref.load"(%320, %319) : (memref<1xindex>, index) -> index
    %322 = "sve.while_count"(%319, %321) <{condition = 0 : i32, elementBits = 8 : i32, vectors = 2 : i32}> : (index, index) -> !sve.count
    %323 = "sve.cast_predicate"(%322) : (!sve.count) -> vector<[16]xi1>
    %324 = "sve.cast_predicate"(%323) : (vector<[16]xi1>) -> !sve.count
    %325 = "sve.extract_predicate"(%324) <{position = 0 : i32}> : (!sve.count) -> vector<[16]xi1>
    %326 = "arith.extui"(%325) : (vector<[16]xi1>) -> vector<[16]xi8>
    "vector.store"(%326, %arg48, %319) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<9> : tensor<1xindex>, sym_name = "pext_84_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilele_15"}> ({
  ^bb0(%arg47: memref<8xi8>):
    %311 = "arith.constant"() <{value = 0 : index}> : () -> index
    %312 = "memref.get_global"() <{name = @whilele_15_a}> : () -> memref<1xindex>
    %313 = "memref.load"(%312, %311) : (memref<1xindex>, index) -> index
    %314 = "memref.get_global"() <{name = @whilele_15_b}> : () -> memref<1xindex>
    %315 = "memref.load"(%314, %311) : (memref<1xindex>, index) -> index
    %316 = "sve.while_count"(%313, %315) <{condition = 1 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %317 = "sve.extract_predicate"(%316) <{position = 2 : i32}> : (!sve.count) -> vector<[2]xi1>
    %318 = "arith.extui"(%317) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%318, %arg47, %311) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilele_15_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<19> : tensor<1xindex>, sym_name = "whilele_15_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<32xi8>) -> (), sym_name = "whilegt_35"}> ({
  ^bb0(%arg46: memref<32xi8>):
    %303 = "arith.constant"() <{value = 0 : index}> : () -> index
    %304 = "memref.get_global"() <{name = @whilegt_35_a}> : () -> memref<1xindex>
    %305 = "memref.load"(%304, %303) : (memref<1xindex>, index) -> index
    %306 = "memref.get_global"() <{name = @whilegt_35_b}> : () -> memref<1xindex>
    %307 = "memref.load"(%306, %303) : (memref<1xindex>, index) -> index
    %308 = "sve.while_count"(%305, %307) <{condition = 4 : i32, elementBits = 16 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %309 = "sve.extract_predicate"(%308) <{position = 1 : i32}> : (!sve.count) -> vector<[8]xi1>
    %310 = "arith.extui"(%309) : (vector<[8]xi1>) -> vector<[8]xi8>
    "vector.store"(%310, %arg46, %303) : (vector<[8]xi8>, memref<32xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilegt_35_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<91> : tensor<1xindex>, sym_name = "whilegt_35_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi64>) -> (), sym_name = "smlalb_215"}> ({
  ^bb0(%arg45: memref<8xi64>):
    %295 = "arith.constant"() <{value = 0 : index}> : () -> index
    %296 = "memref.get_global"() <{name = @smlalb_215_a}> : () -> memref<8xi64>
    %297 = "vector.load"(%296, %295) : (memref<8xi64>, index) -> vector<[2]xi64>
    %298 = "memref.get_global"() <{name = @smlalb_215_b}> : () -> memref<16xi32>
    %299 = "vector.load"(%298, %295) : (memref<16xi32>, index) -> vector<[4]xi32>
    %300 = "memref.get_global"() <{name = @smlalb_215_c}> : () -> memref<16xi32>
    %301 = "vector.load"(%300, %295) : (memref<16xi32>, index) -> vector<[4]xi32>
    %302 = "sve.fma_long"(%297, %299, %301) <{half = 0 : i32, lane = 1 : i32, signedness = 0 : i32}> : (vector<[2]xi64>, vector<[4]xi32>, vector<[4]xi32>) -> vector<[2]xi64>
    "vector.store"(%302, %arg45, %295) : (vector<[2]xi64>, memref<8xi64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, 835265653, -167799881, 208940978, 1470508556, -1177628644, 136478996, 1410278006, 874864743, 906421065, -55149989, -713663809, -1098522313, 1689133298, -854273205]> : tensor<16xi32>, sym_name = "smlalb_215_c", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -1338388347, -1676401291, 71135143, 1077933823, -1217640517, 224475691, 1368087477, -341690778, -709310451, -422841970, -991287307, 1521429554, -2091289871, 1263694440]> : tensor<16xi32>, sym_name = "smlalb_215_b", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-9223372036854775808, 9223372036854775807, -2567404450080794982, -6432664311876576800, 2419832679658369820, 8591261510651848407, 4147013996363461597, 6617007205911102006]> : tensor<8xi64>, sym_name = "smlalb_215_a", type = memref<8xi64>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "uqadd_263"}> ({
  ^bb0(%arg44: memref<64xi8>):
    %289 = "arith.constant"() <{value = 0 : index}> : () -> index
    %290 = "memref.get_global"() <{name = @uqadd_263_a}> : () -> memref<64xi8>
    %291 = "vector.load"(%290, %289) : (memref<64xi8>, index) -> vector<[16]xi8>
    %292 = "memref.get_global"() <{name = @uqadd_263_b}> : () -> memref<64xi8>
    %293 = "vector.load"(%292, %289) : (memref<64xi8>, index) -> vector<[16]xi8>
    %294 = "sve.add_sat"(%291, %293) <{isUnsigned}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%294, %arg44, %289) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]> : tensor<64xi8>, sym_name = "uqadd_263_a", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]> : tensor<64xi8>, sym_name = "uqadd_263_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "uqsub_264"}> ({
  ^bb0(%arg43: memref<64xi8>):
    %283 = "arith.constant"() <{value = 0 : index}> : () -> index
    %284 = "memref.get_global"() <{name = @uqsub_264_a}> : () -> memref<64xi8>
    %285 = "vector.load"(%284, %283) : (memref<64xi8>, index) -> vector<[16]xi8>
    %286 = "memref.get_global"() <{name = @uqsub_264_b}> : () -> memref<64xi8>
    %287 = "vector.load"(%286, %283) : (memref<64xi8>, index) -> vector<[16]xi8>
    %288 = "sve.sub_sat"(%285, %287) <{isUnsigned}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%288, %arg43, %283) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]> : tensor<64xi8>, sym_name = "uqsub_264_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]> : tensor<64xi8>, sym_name = "uqsub_264_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "sqrdmulh_257"}> ({
  ^bb0(%arg42: memref<64xi8>):
    %277 = "arith.constant"() <{value = 0 : index}> : () -> index
    %278 = "memref.get_global"() <{name = @sqrdmulh_257_a}> : () -> memref<64xi8>
    %279 = "vector.load"(%278, %277) : (memref<64xi8>, index) -> vector<[16]xi8>
    %280 = "memref.get_global"() <{name = @sqrdmulh_257_b}> : () -> memref<64xi8>
    %281 = "vector.load"(%280, %277) : (memref<64xi8>, index) -> vector<[16]xi8>
    %282 = "sve.doubling_mul_high"(%279, %281) <{round}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%282, %arg42, %277) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -5, 112, 104, -45, 116, -72, -93, 113, -75, 52, 84, 84, 39, 50, -111, 57, 41, 100, -111, -48, -45, -60, -75, -45, 26, 51, -8, -10, 48, -114, 41, -50, -92, -86, 60, 50, 114, 110, 51, -83, 105, 86, -97, 68, -27, 22, -109, 39, -15, 74, -120, 73, 124, 95, 25, 99, -20, 68, 9, -83, -53, -125]> : tensor<64xi8>, sym_name = "sqrdmulh_257_a", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -4, 121, 32, 33, -86, 28, -55, -40, -128, -25, -98, 8, 113, -80, 5, 42, 24, 14, 57, -12, -30, 105, -95, 9, 65, -57, -55, -80, 44, -67, 24, -54, -102, -51, -121, 80, -48, -8, -81, -26, 8, 105, -61, 114, -38, 89, 62, 24, -117, 65, -85, 11, -58, 118, -125, 26, -37, 59, -46, -91, 8, -125]> : tensor<64xi8>, sym_name = "sqrdmulh_257_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi64>) -> (), sym_name = "uadalp_288"}> ({
  ^bb0(%arg41: memref<8xi64>):
    %271 = "arith.constant"() <{value = 0 : index}> : () -> index
    %272 = "memref.get_global"() <{name = @uadalp_288_a}> : () -> memref<8xi64>
    %273 = "vector.load"(%272, %271) : (memref<8xi64>, index) -> vector<[2]xi64>
    %274 = "memref.get_global"() <{name = @uadalp_288_b}> : () -> memref<16xi32>
    %275 = "vector.load"(%274, %271) : (memref<16xi32>, index) -> vector<[4]xi32>
    %276 = "sve.add_pairs"(%273, %275) <{isUnsigned}> : (vector<[2]xi64>, vector<[4]xi32>) -> vector<[2]xi64>
    "vector.store"(%276, %arg41, %271) : (vector<[2]xi64>, memref<8xi64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-9223372036854775808, 9223372036854775807, -1415249014096107595, 3625494735092487375, -8297314830401670789, 1271851645184935152, -3030115857345961633, 5361245723542773981]> : tensor<8xi64>, sym_name = "uadalp_288_a", type = memref<8xi64>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -404433940, -1802867162, 1493700821, -2139803850, 1502177411, -495033055, -568524254, -994834962, 1689452209, 1393553771, 1843216117, -774314722, -2029705356, -202137003]> : tensor<16xi32>, sym_name = "uadalp_288_b", type = memref<16xi32>}> : () -> ()
  "func.func"() <{function_type = (memref<1xi64>) -> (), sym_name = "uaddv_287"}> ({
  ^bb0(%arg40: memref<1xi64>):
    %264 = "arith.constant"() <{value = 0 : index}> : () -> index
    %265 = "memref.get_global"() <{name = @uaddv_287_a}> : () -> memref<16xi32>
    %266 = "vector.load"(%265, %264) : (memref<16xi32>, index) -> vector<[4]xi32>
    %267 = "memref.get_global"() <{name = @uaddv_287_b}> : () -> memref<16xi8>
    %268 = "vector.load"(%267, %264) : (memref<16xi8>, index) -> vector<[4]xi8>
    %269 = "arith.trunci"(%268) <{overflowFlags = #arith.overflow<none>}> : (vector<[4]xi8>) -> vector<[4]xi1>
    %270 = "sve.sum"(%266, %269) <{isUnsigned}> : (vector<[4]xi32>, vector<[4]xi1>) -> i64
    "memref.store"(%270, %arg40, %264) : (i64, memref<1xi64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]> : tensor<16xi8>, sym_name = "uaddv_287_b", type = memref<16xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -404433940, -1802867162, 1493700821, -2139803850, 1502177411, -495033055, -568524254, -994834962, 1689452209, 1393553771, 1843216117, -774314722, -2029705356, -202137003]> : tensor<16xi32>, sym_name = "uaddv_287_a", type = memref<16xi32>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "fexpa_324"}> ({
  ^bb0(%arg39: memref<8xf64>):
    %260 = "arith.constant"() <{value = 0 : index}> : () -> index
    %261 = "memref.get_global"() <{name = @fexpa_324_a}> : () -> memref<8xi64>
    %262 = "vector.load"(%261, %260) : (memref<8xi64>, index) -> vector<[2]xi64>
    %263 = "sve.exp_table"(%262) : (vector<[2]xi64>) -> vector<[2]xf64>
    "vector.store"(%263, %arg39, %260) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[65344, 65568, 65408, 65472, 65408, 65408, 65440, 65344]> : tensor<8xi64>, sym_name = "fexpa_324_a", type = memref<8xi64>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "frecpe_322"}> ({
  ^bb0(%arg38: memref<8xf64>):
    %256 = "arith.constant"() <{value = 0 : index}> : () -> index
    %257 = "memref.get_global"() <{name = @frecpe_322_a}> : () -> memref<8xf64>
    %258 = "vector.load"(%257, %256) : (memref<8xf64>, index) -> vector<[2]xf64>
    %259 = "sve.recip_estimate"(%258) : (vector<[2]xf64>) -> vector<[2]xf64>
    "vector.store"(%259, %arg38, %256) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[3.906250e-03, 6.400000e+01, 6.250000e-02, 1.000000e+00, 6.250000e-02, 6.250000e-02, 2.500000e-01, 3.906250e-03]> : tensor<8xf64>, sym_name = "frecpe_322_a", type = memref<8xf64>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "frsqrte_323"}> ({
  ^bb0(%arg37: memref<8xf64>):
    %252 = "arith.constant"() <{value = 0 : index}> : () -> index
    %253 = "memref.get_global"() <{name = @frsqrte_323_a}> : () -> memref<8xf64>
    %254 = "vector.load"(%253, %252) : (memref<8xf64>, index) -> vector<[2]xf64>
    %255 = "sve.rsqrt_estimate"(%254) : (vector<[2]xf64>) -> vector<[2]xf64>
    "vector.store"(%255, %arg37, %252) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[3.906250e-03, 6.400000e+01, 6.250000e-02, 1.000000e+00, 6.250000e-02, 6.250000e-02, 2.500000e-01, 3.906250e-03]> : tensor<8xf64>, sym_name = "frsqrte_323_a", type = memref<8xf64>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "uclamp_265"}> ({
  ^bb0(%arg36: memref<64xi8>):
    %244 = "arith.constant"() <{value = 0 : index}> : () -> index
    %245 = "memref.get_global"() <{name = @uclamp_265_a}> : () -> memref<64xi8>
    %246 = "vector.load"(%245, %244) : (memref<64xi8>, index) -> vector<[16]xi8>
    %247 = "memref.get_global"() <{name = @uclamp_265_b}> : () -> memref<64xi8>
    %248 = "vector.load"(%247, %244) : (memref<64xi8>, index) -> vector<[16]xi8>
    %249 = "memref.get_global"() <{name = @uclamp_265_c}> : () -> memref<64xi8>
    %250 = "vector.load"(%249, %244) : (memref<64xi8>, index) -> vector<[16]xi8>
    %251 = "sve.clamp"(%246, %248, %250) <{isUnsigned}> : (vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%251, %arg36, %244) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]> : tensor<64xi8>, sym_name = "uclamp_265_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -22, 63, -4, -11, -115, 87, 35, 69, -62, 47, -60, -80, 103, 19, 77, 77, -77, -22, 35, 51, 73, 71, 110, 28, -93, 118, -100, 120, -70, 39, -35, -40, 34, 81, -53, -40, -35, 57, 78, -84, -18, -49, 121, 63, 11, -39, 28, 119, -111, 68, -60, 106, 28, 47, -66, 48, 90, -5, -73, -126, 108, -67]> : tensor<64xi8>, sym_name = "uclamp_265_c", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]> : tensor<64xi8>, sym_name = "uclamp_265_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "smmla_232"}> ({
  ^bb0(%arg35: memref<16xi32>):
    %236 = "arith.constant"() <{value = 0 : index}> : () -> index
    %237 = "memref.get_global"() <{name = @smmla_232_a}> : () -> memref<16xi32>
    %238 = "vector.load"(%237, %236) : (memref<16xi32>, index) -> vector<[4]xi32>
    %239 = "memref.get_global"() <{name = @smmla_232_b}> : () -> memref<64xi8>
    %240 = "vector.load"(%239, %236) : (memref<64xi8>, index) -> vector<[16]xi8>
    %241 = "memref.get_global"() <{name = @smmla_232_c}> : () -> memref<64xi8>
    %242 = "vector.load"(%241, %236) : (memref<64xi8>, index) -> vector<[16]xi8>
    %243 = "sve.mmla"(%238, %240, %242) <{signedness = 0 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%243, %arg35, %236) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 56, 100, -3, 15, -33, -43, 101, 99, -29, 74, -93, -30, 91, -33, 96, -102, -90, -104, -50, -55, 93, -31, 72, -78, 36, 95, 68, 17, -31, 87, -106, -112, 39, 0, 65, 126, 22, -84, 38, -56, -101, -86, -99, -35, 123, 45, 88, -107, 99, -66, 121, 2, -25, 65, -43, 92, -14, 59, 70, -78, 112, 77]> : tensor<64xi8>, sym_name = "smmla_232_c", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -1928125546, 679334586, 1751867765, 1883775778, -1506070813, 693276479, -488025087, 13358055, 687544207, 1650009028, -67339080, -131952277, 1991419315, 1707659445]> : tensor<16xi32>, sym_name = "smmla_232_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 126, -64, 100, -55, 75, 72, -71, -113, -44, -29, -1, 8, 66, 14, -107, -110, 118, 100, -87, 93, -61, 94, -20, -119, -128, 9, -117, -7, -51, -24, 113, 8, -47, -30, 13, 62, 71, -120, 64, -92, 94, 23, -128, 25, -68, -28, 114, -65, 55, -15, -44, -124, 69, 64, -105, -47, -50, 1, 117, 73, -59, -78]> : tensor<64xi8>, sym_name = "smmla_232_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xf32>) -> (), sym_name = "tbl_168"}> ({
  ^bb0(%arg34: memref<16xf32>):
    %230 = "arith.constant"() <{value = 0 : index}> : () -> index
    %231 = "memref.get_global"() <{name = @tbl_168_a}> : () -> memref<16xf32>
    %232 = "vector.load"(%231, %230) : (memref<16xf32>, index) -> vector<[4]xf32>
    %233 = "memref.get_global"() <{name = @tbl_168_b}> : () -> memref<1xindex>
    %234 = "memref.load"(%233, %230) : (memref<1xindex>, index) -> index
    %235 = "sve.broadcast_quad"(%232, %234) : (vector<[4]xf32>, index) -> vector<[4]xf32>
    "vector.store"(%235, %arg34, %230) : (vector<[4]xf32>, memref<16xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]> : tensor<16xf32>, sym_name = "tbl_168_a", type = memref<16xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "tbl_168_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "fscale_321"}> ({
  ^bb0(%arg33: memref<8xf64>):
    %224 = "arith.constant"() <{value = 0 : index}> : () -> index
    %225 = "memref.get_global"() <{name = @fscale_321_a}> : () -> memref<8xf64>
    %226 = "vector.load"(%225, %224) : (memref<8xf64>, index) -> vector<[2]xf64>
    %227 = "memref.get_global"() <{name = @fscale_321_b}> : () -> memref<8xi64>
    %228 = "vector.load"(%227, %224) : (memref<8xi64>, index) -> vector<[2]xi64>
    %229 = "sve.scale"(%226, %228) : (vector<[2]xf64>, vector<[2]xi64>) -> vector<[2]xf64>
    "vector.store"(%229, %arg33, %224) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-4, 3, -2, 0, -2, -2, -1, -4]> : tensor<8xi64>, sym_name = "fscale_321_b", type = memref<8xi64>}> : () -> ()
  "memref.global"() <{initial_value = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]> : tensor<8xf64>, sym_name = "fscale_321_a", type = memref<8xf64>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "zip1_133"}> ({
  ^bb0(%arg32: memref<64xi8>):
    %218 = "arith.constant"() <{value = 0 : index}> : () -> index
    %219 = "memref.get_global"() <{name = @zip1_133_a}> : () -> memref<64xi8>
    %220 = "vector.load"(%219, %218) : (memref<64xi8>, index) -> vector<[16]xi8>
    %221 = "memref.get_global"() <{name = @zip1_133_b}> : () -> memref<64xi8>
    %222 = "vector.load"(%221, %218) : (memref<64xi8>, index) -> vector<[16]xi8>
    %223 = "sve.shuffle"(%220, %222) <{kind = 0 : i32, offset = 0 : i32}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%223, %arg32, %218) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]> : tensor<64xi8>, sym_name = "zip1_133_a", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]> : tensor<64xi8>, sym_name = "zip1_133_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "zip2_135"}> ({
  ^bb0(%arg31: memref<64xi8>):
    %212 = "arith.constant"() <{value = 0 : index}> : () -> index
    %213 = "memref.get_global"() <{name = @zip2_135_a}> : () -> memref<64xi8>
    %214 = "vector.load"(%213, %212) : (memref<64xi8>, index) -> vector<[16]xi8>
    %215 = "memref.get_global"() <{name = @zip2_135_b}> : () -> memref<64xi8>
    %216 = "vector.load"(%215, %212) : (memref<64xi8>, index) -> vector<[16]xi8>
    %217 = "sve.shuffle"(%214, %216) <{kind = 1 : i32, offset = 0 : i32}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%217, %arg31, %212) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]> : tensor<64xi8>, sym_name = "zip2_135_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]> : tensor<64xi8>, sym_name = "zip2_135_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "uzp1_137"}> ({
  ^bb0(%arg30: memref<64xi8>):
    %206 = "arith.constant"() <{value = 0 : index}> : () -> index
    %207 = "memref.get_global"() <{name = @uzp1_137_a}> : () -> memref<64xi8>
    %208 = "vector.load"(%207, %206) : (memref<64xi8>, index) -> vector<[16]xi8>
    %209 = "memref.get_global"() <{name = @uzp1_137_b}> : () -> memref<64xi8>
    %210 = "vector.load"(%209, %206) : (memref<64xi8>, index) -> vector<[16]xi8>
    %211 = "sve.shuffle"(%208, %210) <{kind = 2 : i32, offset = 0 : i32}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%211, %arg30, %206) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]> : tensor<64xi8>, sym_name = "uzp1_137_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]> : tensor<64xi8>, sym_name = "uzp1_137_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "uzp2_139"}> ({
  ^bb0(%arg29: memref<64xi8>):
    %200 = "arith.constant"() <{value = 0 : index}> : () -> index
    %201 = "memref.get_global"() <{name = @uzp2_139_a}> : () -> memref<64xi8>
    %202 = "vector.load"(%201, %200) : (memref<64xi8>, index) -> vector<[16]xi8>
    %203 = "memref.get_global"() <{name = @uzp2_139_b}> : () -> memref<64xi8>
    %204 = "vector.load"(%203, %200) : (memref<64xi8>, index) -> vector<[16]xi8>
    %205 = "sve.shuffle"(%202, %204) <{kind = 3 : i32, offset = 0 : i32}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%205, %arg29, %200) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]> : tensor<64xi8>, sym_name = "uzp2_139_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]> : tensor<64xi8>, sym_name = "uzp2_139_a", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<64xi8>) -> (), sym_name = "trn1_141"}> ({
  ^bb0(%arg28: memref<64xi8>):
    %194 = "arith.constant"() <{value = 0 : index}> : () -> index
    %195 = "memref.get_global"() <{name = @trn1_141_a}> : () -> memref<64xi8>
    %196 = "vector.load"(%195, %194) : (memref<64xi8>, index) -> vector<[16]xi8>
    %197 = "memref.get_global"() <{name = @trn1_141_b}> : () -> memref<64xi8>
    %198 = "vector.load"(%197, %194) : (memref<64xi8>, index) -> vector<[16]xi8>
    %199 = "sve.shuffle"(%196, %198) <{kind = 4 : i32, offset = 0 : i32}> : (vector<[16]xi8>, vector<[16]xi8>) -> vector<[16]xi8>
    "vector.store"(%199, %arg28, %194) : (vector<[16]xi8>, memref<64xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]> : tensor<64xi8>, sym_name = "trn1_141_a", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]> : tensor<64xi8>, sym_name = "trn1_141_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "frecps_319"}> ({
  ^bb0(%arg27: memref<8xf64>):
    %188 = "arith.constant"() <{value = 0 : index}> : () -> index
    %189 = "memref.get_global"() <{name = @frecps_319_a}> : () -> memref<8xf64>
    %190 = "vector.load"(%189, %188) : (memref<8xf64>, index) -> vector<[2]xf64>
    %191 = "memref.get_global"() <{name = @frecps_319_b}> : () -> memref<8xf64>
    %192 = "vector.load"(%191, %188) : (memref<8xf64>, index) -> vector<[2]xf64>
    %193 = "sve.recip_step"(%190, %192) : (vector<[2]xf64>, vector<[2]xf64>) -> vector<[2]xf64>
    "vector.store"(%193, %arg27, %188) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[8.500000e+00, -3.500000e+00, -5.000000e-01, -5.500000e+00, 1.500000e+00, -5.500000e+00, -7.500000e+00, 4.500000e+00]> : tensor<8xf64>, sym_name = "frecps_319_b", type = memref<8xf64>}> : () -> ()
  "memref.global"() <{initial_value = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]> : tensor<8xf64>, sym_name = "frecps_319_a", type = memref<8xf64>}> : () -> ()
  "func.func"() <{function_type = (memref<8xf64>) -> (), sym_name = "frsqrts_320"}> ({
  ^bb0(%arg26: memref<8xf64>):
    %182 = "arith.constant"() <{value = 0 : index}> : () -> index
    %183 = "memref.get_global"() <{name = @frsqrts_320_a}> : () -> memref<8xf64>
    %184 = "vector.load"(%183, %182) : (memref<8xf64>, index) -> vector<[2]xf64>
    %185 = "memref.get_global"() <{name = @frsqrts_320_b}> : () -> memref<8xf64>
    %186 = "vector.load"(%185, %182) : (memref<8xf64>, index) -> vector<[2]xf64>
    %187 = "sve.rsqrt_step"(%184, %186) : (vector<[2]xf64>, vector<[2]xf64>) -> vector<[2]xf64>
    "vector.store"(%187, %arg26, %182) : (vector<[2]xf64>, memref<8xf64>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]> : tensor<8xf64>, sym_name = "frsqrts_320_a", type = memref<8xf64>}> : () -> ()
  "memref.global"() <{initial_value = dense<[8.500000e+00, -3.500000e+00, -5.000000e-01, -5.500000e+00, 1.500000e+00, -5.500000e+00, -7.500000e+00, 4.500000e+00]> : tensor<8xf64>, sym_name = "frsqrts_320_b", type = memref<8xf64>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilelt_6"}> ({
  ^bb0(%arg25: memref<8xi8>):
    %175 = "arith.constant"() <{value = 0 : index}> : () -> index
    %176 = "memref.get_global"() <{name = @whilelt_6_a}> : () -> memref<1xindex>
    %177 = "memref.load"(%176, %175) : (memref<1xindex>, index) -> index
    %178 = "memref.get_global"() <{name = @whilelt_6_b}> : () -> memref<1xindex>
    %179 = "memref.load"(%178, %175) : (memref<1xindex>, index) -> index
    %180 = "sve.while"(%177, %179) <{condition = 0 : i32}> : (index, index) -> vector<[2]xi1>
    %181 = "arith.extui"(%180) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%181, %arg25, %175) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<3> : tensor<1xindex>, sym_name = "whilelt_6_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilelt_6_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<32xi16>) -> (), sym_name = "sqxtnb_289"}> ({
  ^bb0(%arg24: memref<32xi16>):
    %169 = "arith.constant"() <{value = 0 : index}> : () -> index
    %170 = "memref.get_global"() <{name = @sqxtnb_289_a}> : () -> memref<16xi32>
    %171 = "vector.load"(%170, %169) : (memref<16xi32>, index) -> vector<[4]xi32>
    %172 = "memref.get_global"() <{name = @sqxtnb_289_b}> : () -> memref<32xi16>
    %173 = "vector.load"(%172, %169) : (memref<32xi16>, index) -> vector<[8]xi16>
    %174 = "sve.narrow"(%171) <{saturation = 0 : i32, shift = 0 : i32}> : (vector<[4]xi32>) -> vector<[8]xi16>
    "vector.store"(%174, %arg24, %169) : (vector<[8]xi16>, memref<32xi16>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-262144, 262143, 154522, -6657, -102597, 95590, -49125, -6070, 134924, -258881, 238038, 40761, -119375, -36568, 94819, 94568]> : tensor<16xi32>, sym_name = "sqxtnb_289_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-32768, 32767, 1100, -26371, -29318, -23062, -1242, 20478, -8491, -27990, -6746, -535, -1330, 12246, 24165, 9634, -25690, -32119, 24824, 11642, 10530, -11633, -3093, 32638, -31976, 18684, -26939, 4363, 24085, -30934, 4851, -13722]> : tensor<32xi16>, sym_name = "sqxtnb_289_b", type = memref<32xi16>}> : () -> ()
  "func.func"() <{function_type = (memref<32xi16>) -> (), sym_name = "uqxtnb_294"}> ({
  ^bb0(%arg23: memref<32xi16>):
    %163 = "arith.constant"() <{value = 0 : index}> : () -> index
    %164 = "memref.get_global"() <{name = @uqxtnb_294_a}> : () -> memref<16xi32>
    %165 = "vector.load"(%164, %163) : (memref<16xi32>, index) -> vector<[4]xi32>
    %166 = "memref.get_global"() <{name = @uqxtnb_294_b}> : () -> memref<32xi16>
    %167 = "vector.load"(%166, %163) : (memref<32xi16>, index) -> vector<[8]xi16>
    %168 = "sve.narrow"(%165) <{saturation = 1 : i32, shift = 0 : i32}> : (vector<[4]xi32>) -> vector<[8]xi16>
    "vector.store"(%168, %arg23, %163) : (vector<[8]xi16>, memref<32xi16>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-262144, 262143, 204036, -111527, -33593, 227922, -54683, -153503, -129204, -148545, 7680, 48907, -234878, 111126, 69207, 35498]> : tensor<16xi32>, sym_name = "uqxtnb_294_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-32768, 32767, -28464, 10097, -30317, -32109, 17775, 27474, -9837, 16946, -4512, -31905, -6665, -13561, 31171, -25670, 15160, 18390, 21082, -10124, 29917, -11859, -9924, -9722, 28052, -17556, -5109, -30177, 1123, -29154, 14856, -21329]> : tensor<32xi16>, sym_name = "uqxtnb_294_b", type = memref<32xi16>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilele_14"}> ({
  ^bb0(%arg22: memref<8xi8>):
    %156 = "arith.constant"() <{value = 0 : index}> : () -> index
    %157 = "memref.get_global"() <{name = @whilele_14_a}> : () -> memref<1xindex>
    %158 = "memref.load"(%157, %156) : (memref<1xindex>, index) -> index
    %159 = "memref.get_global"() <{name = @whilele_14_b}> : () -> memref<1xindex>
    %160 = "memref.load"(%159, %156) : (memref<1xindex>, index) -> index
    %161 = "sve.while"(%158, %160) <{condition = 1 : i32}> : (index, index) -> vector<[2]xi1>
    %162 = "arith.extui"(%161) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%162, %arg22, %156) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilele_14_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<3> : tensor<1xindex>, sym_name = "whilele_14_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilelo_22"}> ({
  ^bb0(%arg21: memref<8xi8>):
    %149 = "arith.constant"() <{value = 0 : index}> : () -> index
    %150 = "memref.get_global"() <{name = @whilelo_22_a}> : () -> memref<1xindex>
    %151 = "memref.load"(%150, %149) : (memref<1xindex>, index) -> index
    %152 = "memref.get_global"() <{name = @whilelo_22_b}> : () -> memref<1xindex>
    %153 = "memref.load"(%152, %149) : (memref<1xindex>, index) -> index
    %154 = "sve.while"(%151, %153) <{condition = 2 : i32}> : (index, index) -> vector<[2]xi1>
    %155 = "arith.extui"(%154) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%155, %arg21, %149) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<7> : tensor<1xindex>, sym_name = "whilelo_22_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilelo_22_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilels_30"}> ({
  ^bb0(%arg20: memref<8xi8>):
    %142 = "arith.constant"() <{value = 0 : index}> : () -> index
    %143 = "memref.get_global"() <{name = @whilels_30_a}> : () -> memref<1xindex>
    %144 = "memref.load"(%143, %142) : (memref<1xindex>, index) -> index
    %145 = "memref.get_global"() <{name = @whilels_30_b}> : () -> memref<1xindex>
    %146 = "memref.load"(%145, %142) : (memref<1xindex>, index) -> index
    %147 = "sve.while"(%144, %146) <{condition = 3 : i32}> : (index, index) -> vector<[2]xi1>
    %148 = "arith.extui"(%147) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%148, %arg20, %142) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<7> : tensor<1xindex>, sym_name = "whilels_30_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilels_30_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilegt_38"}> ({
  ^bb0(%arg19: memref<8xi8>):
    %135 = "arith.constant"() <{value = 0 : index}> : () -> index
    %136 = "memref.get_global"() <{name = @whilegt_38_a}> : () -> memref<1xindex>
    %137 = "memref.load"(%136, %135) : (memref<1xindex>, index) -> index
    %138 = "memref.get_global"() <{name = @whilegt_38_b}> : () -> memref<1xindex>
    %139 = "memref.load"(%138, %135) : (memref<1xindex>, index) -> index
    %140 = "sve.while"(%137, %139) <{condition = 4 : i32}> : (index, index) -> vector<[2]xi1>
    %141 = "arith.extui"(%140) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%141, %arg19, %135) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<3> : tensor<1xindex>, sym_name = "whilegt_38_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilegt_38_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilege_46"}> ({
  ^bb0(%arg18: memref<8xi8>):
    %128 = "arith.constant"() <{value = 0 : index}> : () -> index
    %129 = "memref.get_global"() <{name = @whilege_46_a}> : () -> memref<1xindex>
    %130 = "memref.load"(%129, %128) : (memref<1xindex>, index) -> index
    %131 = "memref.get_global"() <{name = @whilege_46_b}> : () -> memref<1xindex>
    %132 = "memref.load"(%131, %128) : (memref<1xindex>, index) -> index
    %133 = "sve.while"(%130, %132) <{condition = 5 : i32}> : (index, index) -> vector<[2]xi1>
    %134 = "arith.extui"(%133) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%134, %arg18, %128) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<3> : tensor<1xindex>, sym_name = "whilege_46_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilege_46_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilehi_54"}> ({
  ^bb0(%arg17: memref<8xi8>):
    %121 = "arith.constant"() <{value = 0 : index}> : () -> index
    %122 = "memref.get_global"() <{name = @whilehi_54_a}> : () -> memref<1xindex>
    %123 = "memref.load"(%122, %121) : (memref<1xindex>, index) -> index
    %124 = "memref.get_global"() <{name = @whilehi_54_b}> : () -> memref<1xindex>
    %125 = "memref.load"(%124, %121) : (memref<1xindex>, index) -> index
    %126 = "sve.while"(%123, %125) <{condition = 6 : i32}> : (index, index) -> vector<[2]xi1>
    %127 = "arith.extui"(%126) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%127, %arg17, %121) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<7> : tensor<1xindex>, sym_name = "whilehi_54_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilehi_54_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<1xf32>) -> (), sym_name = "lastb_171"}> ({
  ^bb0(%arg16: memref<1xf32>):
    %114 = "arith.constant"() <{value = 0 : index}> : () -> index
    %115 = "memref.get_global"() <{name = @lastb_171_a}> : () -> memref<16xf32>
    %116 = "vector.load"(%115, %114) : (memref<16xf32>, index) -> vector<[4]xf32>
    %117 = "memref.get_global"() <{name = @lastb_171_b}> : () -> memref<16xi8>
    %118 = "vector.load"(%117, %114) : (memref<16xi8>, index) -> vector<[4]xi8>
    %119 = "arith.trunci"(%118) <{overflowFlags = #arith.overflow<none>}> : (vector<[4]xi8>) -> vector<[4]xi1>
    %120 = "sve.last_active"(%119, %116) : (vector<[4]xi1>, vector<[4]xf32>) -> f32
    "memref.store"(%120, %arg16, %114) : (f32, memref<1xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]> : tensor<16xi8>, sym_name = "lastb_171_b", type = memref<16xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]> : tensor<16xf32>, sym_name = "lastb_171_a", type = memref<16xf32>}> : () -> ()
  "func.func"() <{function_type = (memref<32xi16>) -> (), sym_name = "uqcvtn_298"}> ({
  ^bb0(%arg15: memref<32xi16>):
    %108 = "arith.constant"() <{value = 0 : index}> : () -> index
    %109 = "memref.get_global"() <{name = @uqcvtn_298_a}> : () -> memref<16xi32>
    %110 = "vector.load"(%109, %108) : (memref<16xi32>, index) -> vector<[4]xi32>
    %111 = "memref.get_global"() <{name = @uqcvtn_298_b}> : () -> memref<16xi32>
    %112 = "vector.load"(%111, %108) : (memref<16xi32>, index) -> vector<[4]xi32>
    %113 = "sve.narrow_multi"(%110, %112) <{interleave, saturation = 1 : i32}> : (vector<[4]xi32>, vector<[4]xi32>) -> vector<[8]xi16>
    "vector.store"(%113, %arg15, %108) : (vector<[8]xi16>, memref<32xi16>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-131072, 131071, 8635, 88538, -7380, 62950, -35932, -42332, -41699, -54779, -87560, 60416, -29604, -22845, 92877, -89562]> : tensor<16xi32>, sym_name = "uqcvtn_298_b", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-131072, 131071, 66921, -10019, 16615, 57497, -79108, -11489, 3156, -70507, 119540, 88957, 76593, 64515, 57054, 113579]> : tensor<16xi32>, sym_name = "uqcvtn_298_a", type = memref<16xi32>}> : () -> ()
  "func.func"() <{function_type = (memref<16xf32>) -> (), sym_name = "compact_170"}> ({
  ^bb0(%arg14: memref<16xf32>):
    %101 = "arith.constant"() <{value = 0 : index}> : () -> index
    %102 = "memref.get_global"() <{name = @compact_170_a}> : () -> memref<16xf32>
    %103 = "vector.load"(%102, %101) : (memref<16xf32>, index) -> vector<[4]xf32>
    %104 = "memref.get_global"() <{name = @compact_170_b}> : () -> memref<16xi8>
    %105 = "vector.load"(%104, %101) : (memref<16xi8>, index) -> vector<[4]xi8>
    %106 = "arith.trunci"(%105) <{overflowFlags = #arith.overflow<none>}> : (vector<[4]xi8>) -> vector<[4]xi1>
    %107 = "sve.compact"(%106, %103) : (vector<[4]xi1>, vector<[4]xf32>) -> vector<[4]xf32>
    "vector.store"(%107, %arg14, %101) : (vector<[4]xf32>, memref<16xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]> : tensor<16xf32>, sym_name = "compact_170_a", type = memref<16xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]> : tensor<16xi8>, sym_name = "compact_170_b", type = memref<16xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<32xi16>) -> (), sym_name = "sqcvtun_303"}> ({
  ^bb0(%arg13: memref<32xi16>):
    %95 = "arith.constant"() <{value = 0 : index}> : () -> index
    %96 = "memref.get_global"() <{name = @sqcvtun_303_a}> : () -> memref<16xi32>
    %97 = "vector.load"(%96, %95) : (memref<16xi32>, index) -> vector<[4]xi32>
    %98 = "memref.get_global"() <{name = @sqcvtun_303_b}> : () -> memref<16xi32>
    %99 = "vector.load"(%98, %95) : (memref<16xi32>, index) -> vector<[4]xi32>
    %100 = "sve.narrow_multi"(%97, %99) <{interleave, saturation = 2 : i32}> : (vector<[4]xi32>, vector<[4]xi32>) -> vector<[8]xi16>
    "vector.store"(%100, %arg13, %95) : (vector<[8]xi16>, memref<32xi16>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-131072, 131071, -102424, -26818, 50100, -95339, 97529, 108458, -10983, -97963, -115862, 32576, -113400, 6172, -89309, -10718]> : tensor<16xi32>, sym_name = "sqcvtun_303_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-131072, 131071, 105498, 51635, 18569, 25990, 9256, 122049, 15786, -87918, 50825, 36330, 75217, -97496, -124901, -37496]> : tensor<16xi32>, sym_name = "sqcvtun_303_b", type = memref<16xi32>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilelo_23"}> ({
  ^bb0(%arg12: memref<8xi8>):
    %87 = "arith.constant"() <{value = 0 : index}> : () -> index
    %88 = "memref.get_global"() <{name = @whilelo_23_a}> : () -> memref<1xindex>
    %89 = "memref.load"(%88, %87) : (memref<1xindex>, index) -> index
    %90 = "memref.get_global"() <{name = @whilelo_23_b}> : () -> memref<1xindex>
    %91 = "memref.load"(%90, %87) : (memref<1xindex>, index) -> index
    %92 = "sve.while_count"(%89, %91) <{condition = 2 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %93 = "sve.extract_predicate"(%92) <{position = 2 : i32}> : (!sve.count) -> vector<[2]xi1>
    %94 = "arith.extui"(%93) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%94, %arg12, %87) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<23> : tensor<1xindex>, sym_name = "whilelo_23_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilelo_23_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilels_31"}> ({
  ^bb0(%arg11: memref<8xi8>):
    %79 = "arith.constant"() <{value = 0 : index}> : () -> index
    %80 = "memref.get_global"() <{name = @whilels_31_a}> : () -> memref<1xindex>
    %81 = "memref.load"(%80, %79) : (memref<1xindex>, index) -> index
    %82 = "memref.get_global"() <{name = @whilels_31_b}> : () -> memref<1xindex>
    %83 = "memref.load"(%82, %79) : (memref<1xindex>, index) -> index
    %84 = "sve.while_count"(%81, %83) <{condition = 3 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %85 = "sve.extract_predicate"(%84) <{position = 2 : i32}> : (!sve.count) -> vector<[2]xi1>
    %86 = "arith.extui"(%85) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%86, %arg11, %79) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilels_31_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<23> : tensor<1xindex>, sym_name = "whilels_31_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilege_47"}> ({
  ^bb0(%arg10: memref<8xi8>):
    %71 = "arith.constant"() <{value = 0 : index}> : () -> index
    %72 = "memref.get_global"() <{name = @whilege_47_a}> : () -> memref<1xindex>
    %73 = "memref.load"(%72, %71) : (memref<1xindex>, index) -> index
    %74 = "memref.get_global"() <{name = @whilege_47_b}> : () -> memref<1xindex>
    %75 = "memref.load"(%74, %71) : (memref<1xindex>, index) -> index
    %76 = "sve.while_count"(%73, %75) <{condition = 5 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %77 = "sve.extract_predicate"(%76) <{position = 1 : i32}> : (!sve.count) -> vector<[2]xi1>
    %78 = "arith.extui"(%77) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%78, %arg10, %71) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<19> : tensor<1xindex>, sym_name = "whilege_47_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<-2> : tensor<1xindex>, sym_name = "whilege_47_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilehi_55"}> ({
  ^bb0(%arg9: memref<8xi8>):
    %63 = "arith.constant"() <{value = 0 : index}> : () -> index
    %64 = "memref.get_global"() <{name = @whilehi_55_a}> : () -> memref<1xindex>
    %65 = "memref.load"(%64, %63) : (memref<1xindex>, index) -> index
    %66 = "memref.get_global"() <{name = @whilehi_55_b}> : () -> memref<1xindex>
    %67 = "memref.load"(%66, %63) : (memref<1xindex>, index) -> index
    %68 = "sve.while_count"(%65, %67) <{condition = 6 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %69 = "sve.extract_predicate"(%68) <{position = 1 : i32}> : (!sve.count) -> vector<[2]xi1>
    %70 = "arith.extui"(%69) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%70, %arg9, %63) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<23> : tensor<1xindex>, sym_name = "whilehi_55_a", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilehi_55_b", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<8xi8>) -> (), sym_name = "whilehs_63"}> ({
  ^bb0(%arg8: memref<8xi8>):
    %55 = "arith.constant"() <{value = 0 : index}> : () -> index
    %56 = "memref.get_global"() <{name = @whilehs_63_a}> : () -> memref<1xindex>
    %57 = "memref.load"(%56, %55) : (memref<1xindex>, index) -> index
    %58 = "memref.get_global"() <{name = @whilehs_63_b}> : () -> memref<1xindex>
    %59 = "memref.load"(%58, %55) : (memref<1xindex>, index) -> index
    %60 = "sve.while_count"(%57, %59) <{condition = 7 : i32, elementBits = 64 : i32, vectors = 4 : i32}> : (index, index) -> !sve.count
    %61 = "sve.extract_predicate"(%60) <{position = 1 : i32}> : (!sve.count) -> vector<[2]xi1>
    %62 = "arith.extui"(%61) : (vector<[2]xi1>) -> vector<[2]xi8>
    "vector.store"(%62, %arg8, %55) : (vector<[2]xi8>, memref<8xi8>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<2> : tensor<1xindex>, sym_name = "whilehs_63_b", type = memref<1xindex>}> : () -> ()
  "memref.global"() <{initial_value = dense<23> : tensor<1xindex>, sym_name = "whilehs_63_a", type = memref<1xindex>}> : () -> ()
  "func.func"() <{function_type = (memref<16xf32>, memref<16xf32>) -> (), sym_name = "zip_160"}> ({
  ^bb0(%arg6: memref<16xf32>, %arg7: memref<16xf32>):
    %49 = "arith.constant"() <{value = 0 : index}> : () -> index
    %50 = "memref.get_global"() <{name = @zip_160_a}> : () -> memref<16xf32>
    %51 = "vector.load"(%50, %49) : (memref<16xf32>, index) -> vector<[4]xf32>
    %52 = "memref.get_global"() <{name = @zip_160_b}> : () -> memref<16xf32>
    %53 = "vector.load"(%52, %49) : (memref<16xf32>, index) -> vector<[4]xf32>
    %54:2 = "sve.shuffle_multi"(%51, %53) <{kind = 0 : i32}> : (vector<[4]xf32>, vector<[4]xf32>) -> (vector<[4]xf32>, vector<[4]xf32>)
    "vector.store"(%54#0, %arg6, %49) : (vector<[4]xf32>, memref<16xf32>, index) -> ()
    "vector.store"(%54#1, %arg7, %49) : (vector<[4]xf32>, memref<16xf32>, index) -> ()
    "func.return"() : () -> ()
  }) {arm_locally_streaming} : () -> ()
  "memref.global"() <{initial_value = dense<[4.500000e+00, 6.500000e+00, 6.500000e+00, -4.500000e+00, -6.500000e+00, -2.500000e+00, 8.500000e+00, -7.500000e+00, -6.500000e+00, 5.500000e+00, 5.000000e-01, 5.500000e+00, -3.500000e+00, -5.000000e-01, 3.500000e+00, 5.500000e+00]> : tensor<16xf32>, sym_name = "zip_160_b", type = memref<16xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-3.500000e+00, 5.500000e+00, 3.500000e+00, 3.500000e+00, 4.500000e+00, 5.500000e+00, 5.500000e+00, 3.500000e+00, -1.500000e+00, -1.500000e+00, -5.500000e+00, -3.500000e+00, -5.000000e-01, -5.000000e-01, -7.500000e+00, -5.000000e-01]> : tensor<16xf32>, sym_name = "zip_160_a", type = memref<16xf32>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "sdot_184"}> ({
  ^bb0(%arg5: memref<16xi32>):
    %41 = "arith.constant"() <{value = 0 : index}> : () -> index
    %42 = "memref.get_global"() <{name = @sdot_184_a}> : () -> memref<16xi32>
    %43 = "vector.load"(%42, %41) : (memref<16xi32>, index) -> vector<[4]xi32>
    %44 = "memref.get_global"() <{name = @sdot_184_b}> : () -> memref<64xi8>
    %45 = "vector.load"(%44, %41) : (memref<64xi8>, index) -> vector<[16]xi8>
    %46 = "memref.get_global"() <{name = @sdot_184_c}> : () -> memref<64xi8>
    %47 = "vector.load"(%46, %41) : (memref<64xi8>, index) -> vector<[16]xi8>
    %48 = "sve.dot"(%43, %45, %47) <{signedness = 0 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%48, %arg5, %41) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -63, -16, 16, -74, -83, -12, 89, -19, 25, 124, -97, 64, -24, -101, 30, 25, -21, 91, -122, 105, 38, 86, -4, -75, -42, -102, 67, -45, -120, 125, 120, 60, 90, -114, 95, 71, -7, -124, -106, -26, 33, -110, -59, 96, -37, 103, -54, -55, 0, 67, -81, -65, -92, 68, 119, 59, -21, -109, 81, -16, 118, -27]> : tensor<64xi8>, sym_name = "sdot_184_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -42, -7, -28, 45, 24, 116, -8, -19, 16, -65, -123, -110, 33, -83, -37, 105, -87, 81, -57, -106, -57, 35, 55, 103, -31, 76, 109, -85, 73, 59, -123, 17, -20, 54, 63, -125, -80, 100, 79, 29, -40, 25, -16, 40, 42, -20, -108, -102, -119, -35, 108, 38, -110, 8, 11, -95, -1, -122, -62, 83, 49, 10]> : tensor<64xi8>, sym_name = "sdot_184_c", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -130101050, 382380341, -306573831, -1185791091, 1934697598, -1359776314, 511309180, 944619743, 313236134, -635357964, -183122018, 198971016, 154438874, 420066408]> : tensor<16xi32>, sym_name = "sdot_184_a", type = memref<16xi32>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "udot_193"}> ({
  ^bb0(%arg4: memref<16xi32>):
    %33 = "arith.constant"() <{value = 0 : index}> : () -> index
    %34 = "memref.get_global"() <{name = @udot_193_a}> : () -> memref<16xi32>
    %35 = "vector.load"(%34, %33) : (memref<16xi32>, index) -> vector<[4]xi32>
    %36 = "memref.get_global"() <{name = @udot_193_b}> : () -> memref<64xi8>
    %37 = "vector.load"(%36, %33) : (memref<64xi8>, index) -> vector<[16]xi8>
    %38 = "memref.get_global"() <{name = @udot_193_c}> : () -> memref<64xi8>
    %39 = "vector.load"(%38, %33) : (memref<64xi8>, index) -> vector<[16]xi8>
    %40 = "sve.dot"(%35, %37, %39) <{signedness = 1 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%40, %arg4, %33) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -66, 74, -99, -114, -59, -6, 120, 71, 32, -63, 19, -57, -57, -56, -54, -7, -27, -113, -20, 122, 106, 58, 112, 91, -128, 87, -6, 66, 8, -115, 37, -73, -3, 91, 3, -62, 111, 60, 0, -66, -82, 51, 79, 98, 58, 87, 96, 127, 64, -114, -104, 121, 37, -10, -76, -118, 51, -89, -37, 115, -66, -10]> : tensor<64xi8>, sym_name = "udot_193_c", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -1271794208, 1571490520, 1738383142, -667922107, 1664616844, 760974005, -167706568, -579037204, -331036156, -1180713680, 1892951234, -751646589, 724190558, 831612638]> : tensor<16xi32>, sym_name = "udot_193_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 41, -56, -25, -93, 9, 126, 121, 111, 35, 110, -87, 124, 15, -70, -61, 85, -81, -54, 67, -79, 88, -17, -53, -127, -71, -77, -87, 41, -65, 63, 85, 74, -90, 83, 102, 25, 95, 97, 75, -60, 106, 116, 70, -74, 42, 14, -56, 7, -106, -80, -43, -110, -126, 39, 45, -107, -46, 87, 96, -120, 92, 77]> : tensor<64xi8>, sym_name = "udot_193_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "ummla_234"}> ({
  ^bb0(%arg3: memref<16xi32>):
    %25 = "arith.constant"() <{value = 0 : index}> : () -> index
    %26 = "memref.get_global"() <{name = @ummla_234_a}> : () -> memref<16xi32>
    %27 = "vector.load"(%26, %25) : (memref<16xi32>, index) -> vector<[4]xi32>
    %28 = "memref.get_global"() <{name = @ummla_234_b}> : () -> memref<64xi8>
    %29 = "vector.load"(%28, %25) : (memref<64xi8>, index) -> vector<[16]xi8>
    %30 = "memref.get_global"() <{name = @ummla_234_c}> : () -> memref<64xi8>
    %31 = "vector.load"(%30, %25) : (memref<64xi8>, index) -> vector<[16]xi8>
    %32 = "sve.mmla"(%27, %29, %31) <{signedness = 1 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%32, %arg3, %25) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -1161883402, -1815173769, 1023189499, 311640777, -288340015, 991456499, 1995408051, -1865071088, 1339000779, 1323899144, -213842845, 1609383265, 1150339635, -1186477622]> : tensor<16xi32>, sym_name = "ummla_234_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -113, 103, -4, 89, -11, -54, 59, -99, 54, 94, -111, 55, -124, -16, 117, 78, -18, 112, 15, -42, 60, 21, -74, -125, 77, 73, -72, -62, -45, 14, 56, -105, 17, -29, 68, -90, 107, -104, -50, -103, -49, -57, 104, -40, -52, -40, -57, 32, -8, -65, 57, 1, -72, -104, -38, -67, -101, -6, -104, 25, -56, -125]> : tensor<64xi8>, sym_name = "ummla_234_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -39, 106, -112, 92, -122, -66, -36, -88, -108, -105, 44, 116, 102, 10, 118, -77, -1, -14, 31, 83, 117, -117, 23, 118, 96, -25, 73, -53, -38, -39, -95, 34, -17, 127, -126, -78, 47, -113, 34, -1, -62, -26, 50, -21, 43, -47, 84, 98, -42, 73, 57, 63, 27, 7, -29, 53, -69, 53, -44, -53, 13, -39]> : tensor<64xi8>, sym_name = "ummla_234_c", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "usdot_202"}> ({
  ^bb0(%arg2: memref<16xi32>):
    %17 = "arith.constant"() <{value = 0 : index}> : () -> index
    %18 = "memref.get_global"() <{name = @usdot_202_a}> : () -> memref<16xi32>
    %19 = "vector.load"(%18, %17) : (memref<16xi32>, index) -> vector<[4]xi32>
    %20 = "memref.get_global"() <{name = @usdot_202_b}> : () -> memref<64xi8>
    %21 = "vector.load"(%20, %17) : (memref<64xi8>, index) -> vector<[16]xi8>
    %22 = "memref.get_global"() <{name = @usdot_202_c}> : () -> memref<64xi8>
    %23 = "vector.load"(%22, %17) : (memref<64xi8>, index) -> vector<[16]xi8>
    %24 = "sve.dot"(%19, %21, %23) <{signedness = 2 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%24, %arg2, %17) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, -318300715, -1091375311, 1739452400, -1663983587, 433193260, 1523091314, -780155098, 567340923, -138790021, 2128648721, 264936699, -532596326, -888125906, -436460603]> : tensor<16xi32>, sym_name = "usdot_202_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 78, 61, -103, -97, 80, 91, -48, -54, 41, -31, -56, 123, 83, 32, -125, 59, 62, 57, -87, 68, -61, -110, -56, -103, 30, 7, 42, -108, -88, -63, -58, -6, 34, -21, -48, 99, -27, 81, 62, -61, 31, -35, 107, -116, -37, -66, -112, -56, 84, 21, -20, -99, -92, 89, 9, 112, 97, 110, -87, 47, -74, 25]> : tensor<64xi8>, sym_name = "usdot_202_b", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -11, -106, -7, -69, -23, -37, 73, 79, -63, -10, -23, 121, -50, -69, 68, 99, 55, -118, 118, 121, -98, -1, 17, -40, 112, -94, 34, -84, 5, 26, -62, -98, 33, -88, -53, -62, -40, -116, -128, -97, -93, 56, 116, -104, -89, 107, 104, -119, 13, 54, 101, -87, 49, -96, -39, -38, -126, 74, -29, -14, -49, 121]> : tensor<64xi8>, sym_name = "usdot_202_c", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xi32>) -> (), sym_name = "usmmla_236"}> ({
  ^bb0(%arg1: memref<16xi32>):
    %9 = "arith.constant"() <{value = 0 : index}> : () -> index
    %10 = "memref.get_global"() <{name = @usmmla_236_a}> : () -> memref<16xi32>
    %11 = "vector.load"(%10, %9) : (memref<16xi32>, index) -> vector<[4]xi32>
    %12 = "memref.get_global"() <{name = @usmmla_236_b}> : () -> memref<64xi8>
    %13 = "vector.load"(%12, %9) : (memref<64xi8>, index) -> vector<[16]xi8>
    %14 = "memref.get_global"() <{name = @usmmla_236_c}> : () -> memref<64xi8>
    %15 = "vector.load"(%14, %9) : (memref<64xi8>, index) -> vector<[16]xi8>
    %16 = "sve.mmla"(%11, %13, %15) <{signedness = 2 : i32}> : (vector<[4]xi32>, vector<[16]xi8>, vector<[16]xi8>) -> vector<[4]xi32>
    "vector.store"(%16, %arg1, %9) : (vector<[4]xi32>, memref<16xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, -39, 31, -107, 16, 88, -120, -20, -58, -79, 104, 6, 43, -78, -75, 54, 87, 99, 93, 69, -110, 45, -125, -70, -31, 70, -8, 22, 116, 94, 56, 74, 97, 105, 95, -85, 23, 118, 21, 120, -95, -49, -81, -76, 75, -37, 62, -35, -93, 91, -120, -12, 94, -35, -82, 106, -103, -18, 60, 40, -72, -56, -9]> : tensor<64xi8>, sym_name = "usmmla_236_c", type = memref<64xi8>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-2147483648, 2147483647, 111417147, 287393306, -149015117, -35034042, 1836010741, 2063132798, -815934356, 665869378, -1644302056, 520646594, 1129130059, 1358585927, -1186872847, -1911869298]> : tensor<16xi32>, sym_name = "usmmla_236_a", type = memref<16xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-128, 127, 61, 82, 84, 1, 96, 71, -122, 48, 107, 69, -92, 55, -74, 51, 100, 16, -69, 88, 19, 118, 93, 107, -55, -32, 63, -32, 76, -57, 35, -112, -42, -74, -89, -21, -121, 120, 32, 112, 87, -40, 41, -4, -112, 22, -85, -116, -111, -126, 100, -16, 35, 33, 36, -79, -61, 19, 7, -89, 77, 34, 112, 36]> : tensor<64xi8>, sym_name = "usmmla_236_b", type = memref<64xi8>}> : () -> ()
  "func.func"() <{function_type = (memref<16xf32>) -> (), sym_name = "splice_169"}> ({
  ^bb0(%arg0: memref<16xf32>):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "memref.get_global"() <{name = @splice_169_a}> : () -> memref<16xf32>
    %2 = "vector.load"(%1, %0) : (memref<16xf32>, index) -> vector<[4]xf32>
    %3 = "memref.get_global"() <{name = @splice_169_b}> : () -> memref<16xf32>
    %4 = "vector.load"(%3, %0) : (memref<16xf32>, index) -> vector<[4]xf32>
    %5 = "memref.get_global"() <{name = @splice_169_c}> : () -> memref<16xi8>
    %6 = "vector.load"(%5, %0) : (memref<16xi8>, index) -> vector<[4]xi8>
    %7 = "arith.trunci"(%6) <{overflowFlags = #arith.overflow<none>}> : (vector<[4]xi8>) -> vector<[4]xi1>
    %8 = "sve.splice_active"(%7, %2, %4) : (vector<[4]xi1>, vector<[4]xf32>, vector<[4]xf32>) -> vector<[4]xf32>
    "vector.store"(%8, %arg0, %0) : (vector<[4]xf32>, memref<16xf32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "memref.global"() <{initial_value = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]> : tensor<16xf32>, sym_name = "splice_169_a", type = memref<16xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[-7.500000e+00, -3.500000e+00, 2.500000e+00, -5.500000e+00, 8.500000e+00, 5.000000e-01, -1.500000e+00, 4.500000e+00, -7.500000e+00, 5.000000e-01, 3.500000e+00, 5.000000e-01, 4.500000e+00, 4.500000e+00, 8.500000e+00, 8.500000e+00]> : tensor<16xf32>, sym_name = "splice_169_b", type = memref<16xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]> : tensor<16xi8>, sym_name = "splice_169_c", type = memref<16xi8>}> : () -> ()
}) : () -> ()

