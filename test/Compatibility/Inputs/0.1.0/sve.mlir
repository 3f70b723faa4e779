module {
  func.func @memory(%arg0: memref<?xf32>, %arg1: index, %arg2: !sve.count, %arg3: vector<[4]xi1>) {
    %0:2 = sve.load_multi %arg0[%arg1], %arg2 : memref<?xf32>, 2 x vector<[4]xf32>
    sve.store_multi (%0#1, %0#0), %arg0[%arg1], %arg2 : memref<?xf32>, 2 x vector<[4]xf32>
    %1 = sve.load_quad %arg0[%arg1], %arg3 : memref<?xf32>, vector<[4]xf32>
    %2:3 = sve.load_interleaved %arg0[%arg1], %arg3 : memref<?xf32>, 3 x vector<[4]xf32>
    sve.store_interleaved (%1, %2#2), %arg0[%arg1] : memref<?xf32>, 2 x vector<[4]xf32>
    return
  }
  func.func @predicates(%arg0: index, %arg1: vector<[4]xi1>, %arg2: vector<[16]xi1>) {
    %0 = sve.vscale
    %1 = sve.vscale * -4
    %2 = sve.while hs %arg0, %1 : vector<[4]xi1>
    %3 = sve.while_count lt %arg0, %1 bits 32 vectors 4
    %4 = sve.true_count bits 8
    %5 = sve.extract_predicate %3[3] : vector<[4]xi1>
    %6 = sve.select_predicate %3 if %arg1[%arg0] : !sve.count, vector<[4]xi1>
    %7 = sve.cast_predicate %arg1 : vector<[4]xi1> to vector<[16]xi1>
    %8 = sve.count_active %arg1 : vector<[4]xi1>
    %9 = sve.break inclusive %arg2, %7 : vector<[16]xi1>
    return
  }
  func.func @arithmetic(%arg0: vector<[4]xi32>, %arg1: vector<[8]xi16>, %arg2: vector<[16]xi8>) {
    %0 = sve.fma_lane subtract %arg0, %arg0, %arg0[3] : vector<[4]xi32>
    %1 = sve.dot signed_by_unsigned %arg0, %arg2, %arg2[0] : vector<[16]xi8> into vector<[4]xi32>
    %2 = sve.fma_long unsigned top %arg0, %arg1, %arg1 : vector<[8]xi16> into vector<[4]xi32>
    %3 = sve.rounding_shift unsigned saturate %arg0, %arg0 : vector<[4]xi32>
    %4 = sve.narrow signed_to_unsigned %arg0 shift 16 into %arg1 : vector<[4]xi32> to vector<[8]xi16>
    %5 = sve.narrow_multi signed interleave %arg0, %arg0 : 2 x vector<[4]xi32> to vector<[8]xi16>
    return
  }
  func.func @groups(%arg0: vector<[4]xi32>, %arg1: vector<[4]xf32>) attributes {arm_streaming} {
    %0:2 = sve.add_multi (%arg0, %arg0), (%arg0) : 2 x vector<[4]xi32>
    %1:2 = sve.clamp_multi unsigned (%arg0, %arg0), %arg0, %arg0 : 2 x vector<[4]xi32>, vector<[4]xi32>
    %2:2 = sve.doubling_mul_high_multi (%arg0, %arg0), (%arg0) : 2 x vector<[4]xi32>
    %3:2 = sve.max_multi unsigned (%arg0, %arg0), (%arg0) : 2 x vector<[4]xi32>
    %4:2 = sve.max_multi number (%arg1, %arg1), (%arg1, %arg1) : 2 x vector<[4]xf32>
    %5:2 = sve.min_multi unsigned (%arg0, %arg0), (%arg0) : 2 x vector<[4]xi32>
    %6:2 = sve.min_multi number (%arg1, %arg1), (%arg1) : 2 x vector<[4]xf32>
    %7:2 = sve.rounding_shift_multi (%arg0, %arg0), (%arg0, %arg0) : 2 x vector<[4]xi32>
    return
  }
  func.func @shuffles(%arg0: vector<[4]xf32>, %arg1: vector<[4]xi32>) {
    %0 = sve.shuffle trn2 quad %arg0, %arg0 : vector<[4]xf32>
    %1 = sve.shuffle reverse %arg0 : vector<[4]xf32>
    %2 = sve.shuffle splice %arg0, %1 offset -4 : vector<[4]xf32>
    %3:2 = sve.shuffle_multi uzp quad %arg0, %2 : 2 x vector<[4]xf32>
    %4 = sve.lookup %arg0, %2[%arg1] : vector<[4]xf32>
    return
  }
  func.func @pext_76(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = sve.true_count bits 64
    %1 = sve.extract_predicate %0[3] : vector<[2]xi1>
    %2 = arith.extui %1 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %2, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  func.func @pext_68(%arg0: memref<32xi8>) {
    %c0 = arith.constant 0 : index
    %0 = sve.true_count bits 16
    %1 = sve.extract_predicate %0[3] : vector<[8]xi1>
    %2 = arith.extui %1 : vector<[8]xi1> to vector<[8]xi8>
    vector.store %2, %arg0[%c0] : memref<32xi8>, vector<[8]xi8>
    return
  }
  func.func @pext_72(%arg0: memref<16xi8>) {
    %c0 = arith.constant 0 : index
    %0 = sve.true_count bits 32
    %1 = sve.extract_predicate %0[3] : vector<[4]xi1>
    %2 = arith.extui %1 : vector<[4]xi1> to vector<[4]xi8>
    vector.store %2, %arg0[%c0] : memref<16xi8>, vector<[4]xi8>
    return
  }
  func.func @urshr_268(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @urshr_268_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = sve.rounding_shift_right unsigned %1 by 3 : vector<[16]xi8>
    vector.store %2, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @urshr_268_a : memref<64xi8> = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]>
  func.func @pext_84(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @pext_84_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = sve.while_count lt %c0, %1 bits 8 vectors 2
    %3 = sve.cast_predicate %2 : !sve.count to vector<[16]xi1>
    %4 = sve.cast_predicate %3 : vector<[16]xi1> to !sve.count
    %5 = sve.extract_predicate %4[0] : vector<[16]xi1>
    %6 = arith.extui %5 : vector<[16]xi1> to vector<[16]xi8>
    vector.store %6, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @pext_84_a : memref<1xindex> = dense<9>
  func.func @whilele_15(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilele_15_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilele_15_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count le %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[2] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilele_15_a : memref<1xindex> = dense<-2>
  memref.global @whilele_15_b : memref<1xindex> = dense<19>
  func.func @whilegt_35(%arg0: memref<32xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilegt_35_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilegt_35_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count gt %1, %3 bits 16 vectors 4
    %5 = sve.extract_predicate %4[1] : vector<[8]xi1>
    %6 = arith.extui %5 : vector<[8]xi1> to vector<[8]xi8>
    vector.store %6, %arg0[%c0] : memref<32xi8>, vector<[8]xi8>
    return
  }
  memref.global @whilegt_35_b : memref<1xindex> = dense<-2>
  memref.global @whilegt_35_a : memref<1xindex> = dense<91>
  func.func @smlalb_215(%arg0: memref<8xi64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @smlalb_215_a : memref<8xi64>
    %1 = vector.load %0[%c0] : memref<8xi64>, vector<[2]xi64>
    %2 = memref.get_global @smlalb_215_b : memref<16xi32>
    %3 = vector.load %2[%c0] : memref<16xi32>, vector<[4]xi32>
    %4 = memref.get_global @smlalb_215_c : memref<16xi32>
    %5 = vector.load %4[%c0] : memref<16xi32>, vector<[4]xi32>
    %6 = sve.fma_long signed bottom %1, %3, %5[1] : vector<[4]xi32> into vector<[2]xi64>
    vector.store %6, %arg0[%c0] : memref<8xi64>, vector<[2]xi64>
    return
  }
  memref.global @smlalb_215_c : memref<16xi32> = dense<[-2147483648, 2147483647, 835265653, -167799881, 208940978, 1470508556, -1177628644, 136478996, 1410278006, 874864743, 906421065, -55149989, -713663809, -1098522313, 1689133298, -854273205]>
  memref.global @smlalb_215_b : memref<16xi32> = dense<[-2147483648, 2147483647, -1338388347, -1676401291, 71135143, 1077933823, -1217640517, 224475691, 1368087477, -341690778, -709310451, -422841970, -991287307, 1521429554, -2091289871, 1263694440]>
  memref.global @smlalb_215_a : memref<8xi64> = dense<[-9223372036854775808, 9223372036854775807, -2567404450080794982, -6432664311876576800, 2419832679658369820, 8591261510651848407, 4147013996363461597, 6617007205911102006]>
  func.func @uqadd_263(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uqadd_263_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @uqadd_263_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.add_sat unsigned %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @uqadd_263_a : memref<64xi8> = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]>
  memref.global @uqadd_263_b : memref<64xi8> = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]>
  func.func @uqsub_264(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uqsub_264_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @uqsub_264_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.sub_sat unsigned %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @uqsub_264_b : memref<64xi8> = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]>
  memref.global @uqsub_264_a : memref<64xi8> = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]>
  func.func @sqrdmulh_257(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @sqrdmulh_257_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @sqrdmulh_257_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.doubling_mul_high round %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @sqrdmulh_257_a : memref<64xi8> = dense<[-128, 127, -5, 112, 104, -45, 116, -72, -93, 113, -75, 52, 84, 84, 39, 50, -111, 57, 41, 100, -111, -48, -45, -60, -75, -45, 26, 51, -8, -10, 48, -114, 41, -50, -92, -86, 60, 50, 114, 110, 51, -83, 105, 86, -97, 68, -27, 22, -109, 39, -15, 74, -120, 73, 124, 95, 25, 99, -20, 68, 9, -83, -53, -125]>
  memref.global @sqrdmulh_257_b : memref<64xi8> = dense<[-128, 127, -4, 121, 32, 33, -86, 28, -55, -40, -128, -25, -98, 8, 113, -80, 5, 42, 24, 14, 57, -12, -30, 105, -95, 9, 65, -57, -55, -80, 44, -67, 24, -54, -102, -51, -121, 80, -48, -8, -81, -26, 8, 105, -61, 114, -38, 89, 62, 24, -117, 65, -85, 11, -58, 118, -125, 26, -37, 59, -46, -91, 8, -125]>
  func.func @uadalp_288(%arg0: memref<8xi64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uadalp_288_a : memref<8xi64>
    %1 = vector.load %0[%c0] : memref<8xi64>, vector<[2]xi64>
    %2 = memref.get_global @uadalp_288_b : memref<16xi32>
    %3 = vector.load %2[%c0] : memref<16xi32>, vector<[4]xi32>
    %4 = sve.add_pairs unsigned %1, %3 : vector<[4]xi32> into vector<[2]xi64>
    vector.store %4, %arg0[%c0] : memref<8xi64>, vector<[2]xi64>
    return
  }
  memref.global @uadalp_288_a : memref<8xi64> = dense<[-9223372036854775808, 9223372036854775807, -1415249014096107595, 3625494735092487375, -8297314830401670789, 1271851645184935152, -3030115857345961633, 5361245723542773981]>
  memref.global @uadalp_288_b : memref<16xi32> = dense<[-2147483648, 2147483647, -404433940, -1802867162, 1493700821, -2139803850, 1502177411, -495033055, -568524254, -994834962, 1689452209, 1393553771, 1843216117, -774314722, -2029705356, -202137003]>
  func.func @uaddv_287(%arg0: memref<1xi64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uaddv_287_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @uaddv_287_b : memref<16xi8>
    %3 = vector.load %2[%c0] : memref<16xi8>, vector<[4]xi8>
    %4 = arith.trunci %3 : vector<[4]xi8> to vector<[4]xi1>
    %5 = sve.sum unsigned %1, %4 : vector<[4]xi32>
    memref.store %5, %arg0[%c0] : memref<1xi64>
    return
  }
  memref.global @uaddv_287_b : memref<16xi8> = dense<[0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]>
  memref.global @uaddv_287_a : memref<16xi32> = dense<[-2147483648, 2147483647, -404433940, -1802867162, 1493700821, -2139803850, 1502177411, -495033055, -568524254, -994834962, 1689452209, 1393553771, 1843216117, -774314722, -2029705356, -202137003]>
  func.func @fexpa_324(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @fexpa_324_a : memref<8xi64>
    %1 = vector.load %0[%c0] : memref<8xi64>, vector<[2]xi64>
    %2 = sve.exp_table %1 : vector<[2]xf64>
    vector.store %2, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @fexpa_324_a : memref<8xi64> = dense<[65344, 65568, 65408, 65472, 65408, 65408, 65440, 65344]>
  func.func @frecpe_322(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @frecpe_322_a : memref<8xf64>
    %1 = vector.load %0[%c0] : memref<8xf64>, vector<[2]xf64>
    %2 = sve.recip_estimate %1 : vector<[2]xf64>
    vector.store %2, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @frecpe_322_a : memref<8xf64> = dense<[3.906250e-03, 6.400000e+01, 6.250000e-02, 1.000000e+00, 6.250000e-02, 6.250000e-02, 2.500000e-01, 3.906250e-03]>
  func.func @frsqrte_323(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @frsqrte_323_a : memref<8xf64>
    %1 = vector.load %0[%c0] : memref<8xf64>, vector<[2]xf64>
    %2 = sve.rsqrt_estimate %1 : vector<[2]xf64>
    vector.store %2, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @frsqrte_323_a : memref<8xf64> = dense<[3.906250e-03, 6.400000e+01, 6.250000e-02, 1.000000e+00, 6.250000e-02, 6.250000e-02, 2.500000e-01, 3.906250e-03]>
  func.func @uclamp_265(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uclamp_265_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @uclamp_265_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @uclamp_265_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.clamp unsigned %1, %3, %5 : vector<[16]xi8>
    vector.store %6, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @uclamp_265_b : memref<64xi8> = dense<[-128, 127, 27, 29, 74, 51, -114, 17, -62, -71, 37, -7, -4, 47, -57, -105, 50, -43, 0, 76, -98, -13, 25, 44, 47, -107, -127, 83, 17, -125, -78, -58, 16, -73, -107, 11, -102, 116, 127, -102, -23, -30, -104, 50, 15, 62, -13, 36, 37, 124, -111, -60, -63, -32, -8, -101, -83, -111, -102, -31, 55, 83, -48, -29]>
  memref.global @uclamp_265_c : memref<64xi8> = dense<[-128, 127, -22, 63, -4, -11, -115, 87, 35, 69, -62, 47, -60, -80, 103, 19, 77, 77, -77, -22, 35, 51, 73, 71, 110, 28, -93, 118, -100, 120, -70, 39, -35, -40, 34, 81, -53, -40, -35, 57, 78, -84, -18, -49, 121, 63, 11, -39, 28, 119, -111, 68, -60, 106, 28, 47, -66, 48, 90, -5, -73, -126, 108, -67]>
  memref.global @uclamp_265_a : memref<64xi8> = dense<[-128, 127, -25, -47, 14, -46, -72, -31, 64, 93, 30, -23, -95, 16, 127, 108, -12, -103, 4, 38, 72, -49, 44, 40, 103, -42, -78, 105, -64, -50, -128, 68, -42, -61, -73, -23, -72, -100, 123, -14, 75, 50, 22, -82, -14, 60, -116, -80, 6, 14, 20, 30, -35, 92, 122, 36, 64, 15, 78, -22, 85, 51, -92, 100]>
  func.func @smmla_232(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @smmla_232_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @smmla_232_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @smmla_232_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.mmla signed %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @smmla_232_c : memref<64xi8> = dense<[-128, 127, 56, 100, -3, 15, -33, -43, 101, 99, -29, 74, -93, -30, 91, -33, 96, -102, -90, -104, -50, -55, 93, -31, 72, -78, 36, 95, 68, 17, -31, 87, -106, -112, 39, 0, 65, 126, 22, -84, 38, -56, -101, -86, -99, -35, 123, 45, 88, -107, 99, -66, 121, 2, -25, 65, -43, 92, -14, 59, 70, -78, 112, 77]>
  memref.global @smmla_232_a : memref<16xi32> = dense<[-2147483648, 2147483647, -1928125546, 679334586, 1751867765, 1883775778, -1506070813, 693276479, -488025087, 13358055, 687544207, 1650009028, -67339080, -131952277, 1991419315, 1707659445]>
  memref.global @smmla_232_b : memref<64xi8> = dense<[-128, 127, 126, -64, 100, -55, 75, 72, -71, -113, -44, -29, -1, 8, 66, 14, -107, -110, 118, 100, -87, 93, -61, 94, -20, -119, -128, 9, -117, -7, -51, -24, 113, 8, -47, -30, 13, 62, 71, -120, 64, -92, 94, 23, -128, 25, -68, -28, 114, -65, 55, -15, -44, -124, 69, 64, -105, -47, -50, 1, 117, 73, -59, -78]>
  func.func @tbl_168(%arg0: memref<16xf32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @tbl_168_a : memref<16xf32>
    %1 = vector.load %0[%c0] : memref<16xf32>, vector<[4]xf32>
    %2 = memref.get_global @tbl_168_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.broadcast_quad %1[%3] : vector<[4]xf32>
    vector.store %4, %arg0[%c0] : memref<16xf32>, vector<[4]xf32>
    return
  }
  memref.global @tbl_168_a : memref<16xf32> = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]>
  memref.global @tbl_168_b : memref<1xindex> = dense<2>
  func.func @fscale_321(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @fscale_321_a : memref<8xf64>
    %1 = vector.load %0[%c0] : memref<8xf64>, vector<[2]xf64>
    %2 = memref.get_global @fscale_321_b : memref<8xi64>
    %3 = vector.load %2[%c0] : memref<8xi64>, vector<[2]xi64>
    %4 = sve.scale %1, %3 : vector<[2]xf64>
    vector.store %4, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @fscale_321_b : memref<8xi64> = dense<[-4, 3, -2, 0, -2, -2, -1, -4]>
  memref.global @fscale_321_a : memref<8xf64> = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]>
  func.func @zip1_133(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @zip1_133_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @zip1_133_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.shuffle zip1 %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @zip1_133_a : memref<64xi8> = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]>
  memref.global @zip1_133_b : memref<64xi8> = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]>
  func.func @zip2_135(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @zip2_135_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @zip2_135_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.shuffle zip2 %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @zip2_135_b : memref<64xi8> = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]>
  memref.global @zip2_135_a : memref<64xi8> = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]>
  func.func @uzp1_137(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uzp1_137_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @uzp1_137_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.shuffle uzp1 %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @uzp1_137_b : memref<64xi8> = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]>
  memref.global @uzp1_137_a : memref<64xi8> = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]>
  func.func @uzp2_139(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uzp2_139_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @uzp2_139_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.shuffle uzp2 %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @uzp2_139_b : memref<64xi8> = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]>
  memref.global @uzp2_139_a : memref<64xi8> = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]>
  func.func @trn1_141(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @trn1_141_a : memref<64xi8>
    %1 = vector.load %0[%c0] : memref<64xi8>, vector<[16]xi8>
    %2 = memref.get_global @trn1_141_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = sve.shuffle trn1 %1, %3 : vector<[16]xi8>
    vector.store %4, %arg0[%c0] : memref<64xi8>, vector<[16]xi8>
    return
  }
  memref.global @trn1_141_a : memref<64xi8> = dense<[-128, 127, -36, 29, -9, 90, 111, 106, 31, -42, 30, -23, 16, -49, -125, 46, -68, 89, 66, -37, 97, 102, 98, 58, -23, -101, -85, -74, -79, 70, -58, 99, 75, -35, 115, 101, -110, -29, 102, 122, 71, 20, 50, -40, 11, -36, -114, -97, -95, -11, 100, 35, 98, 43, -76, 70, -101, 111, 14, 81, 110, 41, -79, -44]>
  memref.global @trn1_141_b : memref<64xi8> = dense<[-128, 127, 77, 90, 116, -52, 35, -54, 51, -58, -29, -13, -18, 104, -49, -76, -76, 89, -102, 104, -51, 63, 36, 15, 75, -121, 70, 121, 100, 26, 27, 70, 32, 20, -39, -77, 122, -36, 100, -50, 106, -74, -65, 35, 33, 125, 46, 35, 108, 37, 120, 73, -17, -43, -5, -26, -3, -102, 36, -97, 40, 86, -113, 48]>
  func.func @frecps_319(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @frecps_319_a : memref<8xf64>
    %1 = vector.load %0[%c0] : memref<8xf64>, vector<[2]xf64>
    %2 = memref.get_global @frecps_319_b : memref<8xf64>
    %3 = vector.load %2[%c0] : memref<8xf64>, vector<[2]xf64>
    %4 = sve.recip_step %1, %3 : vector<[2]xf64>
    vector.store %4, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @frecps_319_b : memref<8xf64> = dense<[8.500000e+00, -3.500000e+00, -5.000000e-01, -5.500000e+00, 1.500000e+00, -5.500000e+00, -7.500000e+00, 4.500000e+00]>
  memref.global @frecps_319_a : memref<8xf64> = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]>
  func.func @frsqrts_320(%arg0: memref<8xf64>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @frsqrts_320_a : memref<8xf64>
    %1 = vector.load %0[%c0] : memref<8xf64>, vector<[2]xf64>
    %2 = memref.get_global @frsqrts_320_b : memref<8xf64>
    %3 = vector.load %2[%c0] : memref<8xf64>, vector<[2]xf64>
    %4 = sve.rsqrt_step %1, %3 : vector<[2]xf64>
    vector.store %4, %arg0[%c0] : memref<8xf64>, vector<[2]xf64>
    return
  }
  memref.global @frsqrts_320_a : memref<8xf64> = dense<[5.500000e+00, -4.500000e+00, 8.500000e+00, -5.500000e+00, 5.500000e+00, 3.500000e+00, -7.500000e+00, 4.500000e+00]>
  memref.global @frsqrts_320_b : memref<8xf64> = dense<[8.500000e+00, -3.500000e+00, -5.000000e-01, -5.500000e+00, 1.500000e+00, -5.500000e+00, -7.500000e+00, 4.500000e+00]>
  func.func @whilelt_6(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilelt_6_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilelt_6_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while lt %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilelt_6_b : memref<1xindex> = dense<3>
  memref.global @whilelt_6_a : memref<1xindex> = dense<-2>
  func.func @sqxtnb_289(%arg0: memref<32xi16>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @sqxtnb_289_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @sqxtnb_289_b : memref<32xi16>
    %3 = vector.load %2[%c0] : memref<32xi16>, vector<[8]xi16>
    %4 = sve.narrow signed %1 : vector<[4]xi32> to vector<[8]xi16>
    vector.store %4, %arg0[%c0] : memref<32xi16>, vector<[8]xi16>
    return
  }
  memref.global @sqxtnb_289_a : memref<16xi32> = dense<[-262144, 262143, 154522, -6657, -102597, 95590, -49125, -6070, 134924, -258881, 238038, 40761, -119375, -36568, 94819, 94568]>
  memref.global @sqxtnb_289_b : memref<32xi16> = dense<[-32768, 32767, 1100, -26371, -29318, -23062, -1242, 20478, -8491, -27990, -6746, -535, -1330, 12246, 24165, 9634, -25690, -32119, 24824, 11642, 10530, -11633, -3093, 32638, -31976, 18684, -26939, 4363, 24085, -30934, 4851, -13722]>
  func.func @uqxtnb_294(%arg0: memref<32xi16>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uqxtnb_294_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @uqxtnb_294_b : memref<32xi16>
    %3 = vector.load %2[%c0] : memref<32xi16>, vector<[8]xi16>
    %4 = sve.narrow unsigned %1 : vector<[4]xi32> to vector<[8]xi16>
    vector.store %4, %arg0[%c0] : memref<32xi16>, vector<[8]xi16>
    return
  }
  memref.global @uqxtnb_294_a : memref<16xi32> = dense<[-262144, 262143, 204036, -111527, -33593, 227922, -54683, -153503, -129204, -148545, 7680, 48907, -234878, 111126, 69207, 35498]>
  memref.global @uqxtnb_294_b : memref<32xi16> = dense<[-32768, 32767, -28464, 10097, -30317, -32109, 17775, 27474, -9837, 16946, -4512, -31905, -6665, -13561, 31171, -25670, 15160, 18390, 21082, -10124, 29917, -11859, -9924, -9722, 28052, -17556, -5109, -30177, 1123, -29154, 14856, -21329]>
  func.func @whilele_14(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilele_14_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilele_14_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while le %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilele_14_a : memref<1xindex> = dense<-2>
  memref.global @whilele_14_b : memref<1xindex> = dense<3>
  func.func @whilelo_22(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilelo_22_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilelo_22_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while lo %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilelo_22_b : memref<1xindex> = dense<7>
  memref.global @whilelo_22_a : memref<1xindex> = dense<2>
  func.func @whilels_30(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilels_30_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilels_30_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while ls %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilels_30_b : memref<1xindex> = dense<7>
  memref.global @whilels_30_a : memref<1xindex> = dense<2>
  func.func @whilegt_38(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilegt_38_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilegt_38_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while gt %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilegt_38_a : memref<1xindex> = dense<3>
  memref.global @whilegt_38_b : memref<1xindex> = dense<-2>
  func.func @whilege_46(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilege_46_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilege_46_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while ge %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilege_46_a : memref<1xindex> = dense<3>
  memref.global @whilege_46_b : memref<1xindex> = dense<-2>
  func.func @whilehi_54(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilehi_54_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilehi_54_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while hi %1, %3 : vector<[2]xi1>
    %5 = arith.extui %4 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %5, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilehi_54_a : memref<1xindex> = dense<7>
  memref.global @whilehi_54_b : memref<1xindex> = dense<2>
  func.func @lastb_171(%arg0: memref<1xf32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @lastb_171_a : memref<16xf32>
    %1 = vector.load %0[%c0] : memref<16xf32>, vector<[4]xf32>
    %2 = memref.get_global @lastb_171_b : memref<16xi8>
    %3 = vector.load %2[%c0] : memref<16xi8>, vector<[4]xi8>
    %4 = arith.trunci %3 : vector<[4]xi8> to vector<[4]xi1>
    %5 = sve.last_active %4, %1 : vector<[4]xf32>
    memref.store %5, %arg0[%c0] : memref<1xf32>
    return
  }
  memref.global @lastb_171_b : memref<16xi8> = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]>
  memref.global @lastb_171_a : memref<16xf32> = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]>
  func.func @uqcvtn_298(%arg0: memref<32xi16>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @uqcvtn_298_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @uqcvtn_298_b : memref<16xi32>
    %3 = vector.load %2[%c0] : memref<16xi32>, vector<[4]xi32>
    %4 = sve.narrow_multi unsigned interleave %1, %3 : 2 x vector<[4]xi32> to vector<[8]xi16>
    vector.store %4, %arg0[%c0] : memref<32xi16>, vector<[8]xi16>
    return
  }
  memref.global @uqcvtn_298_b : memref<16xi32> = dense<[-131072, 131071, 8635, 88538, -7380, 62950, -35932, -42332, -41699, -54779, -87560, 60416, -29604, -22845, 92877, -89562]>
  memref.global @uqcvtn_298_a : memref<16xi32> = dense<[-131072, 131071, 66921, -10019, 16615, 57497, -79108, -11489, 3156, -70507, 119540, 88957, 76593, 64515, 57054, 113579]>
  func.func @compact_170(%arg0: memref<16xf32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @compact_170_a : memref<16xf32>
    %1 = vector.load %0[%c0] : memref<16xf32>, vector<[4]xf32>
    %2 = memref.get_global @compact_170_b : memref<16xi8>
    %3 = vector.load %2[%c0] : memref<16xi8>, vector<[4]xi8>
    %4 = arith.trunci %3 : vector<[4]xi8> to vector<[4]xi1>
    %5 = sve.compact %4, %1 : vector<[4]xf32>
    vector.store %5, %arg0[%c0] : memref<16xf32>, vector<[4]xf32>
    return
  }
  memref.global @compact_170_a : memref<16xf32> = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]>
  memref.global @compact_170_b : memref<16xi8> = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]>
  func.func @sqcvtun_303(%arg0: memref<32xi16>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @sqcvtun_303_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @sqcvtun_303_b : memref<16xi32>
    %3 = vector.load %2[%c0] : memref<16xi32>, vector<[4]xi32>
    %4 = sve.narrow_multi signed_to_unsigned interleave %1, %3 : 2 x vector<[4]xi32> to vector<[8]xi16>
    vector.store %4, %arg0[%c0] : memref<32xi16>, vector<[8]xi16>
    return
  }
  memref.global @sqcvtun_303_a : memref<16xi32> = dense<[-131072, 131071, -102424, -26818, 50100, -95339, 97529, 108458, -10983, -97963, -115862, 32576, -113400, 6172, -89309, -10718]>
  memref.global @sqcvtun_303_b : memref<16xi32> = dense<[-131072, 131071, 105498, 51635, 18569, 25990, 9256, 122049, 15786, -87918, 50825, 36330, 75217, -97496, -124901, -37496]>
  func.func @whilelo_23(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilelo_23_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilelo_23_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count lo %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[2] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilelo_23_b : memref<1xindex> = dense<23>
  memref.global @whilelo_23_a : memref<1xindex> = dense<2>
  func.func @whilels_31(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilels_31_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilels_31_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count ls %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[2] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilels_31_a : memref<1xindex> = dense<2>
  memref.global @whilels_31_b : memref<1xindex> = dense<23>
  func.func @whilege_47(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilege_47_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilege_47_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count ge %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[1] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilege_47_a : memref<1xindex> = dense<19>
  memref.global @whilege_47_b : memref<1xindex> = dense<-2>
  func.func @whilehi_55(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilehi_55_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilehi_55_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count hi %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[1] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilehi_55_a : memref<1xindex> = dense<23>
  memref.global @whilehi_55_b : memref<1xindex> = dense<2>
  func.func @whilehs_63(%arg0: memref<8xi8>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @whilehs_63_a : memref<1xindex>
    %1 = memref.load %0[%c0] : memref<1xindex>
    %2 = memref.get_global @whilehs_63_b : memref<1xindex>
    %3 = memref.load %2[%c0] : memref<1xindex>
    %4 = sve.while_count hs %1, %3 bits 64 vectors 4
    %5 = sve.extract_predicate %4[1] : vector<[2]xi1>
    %6 = arith.extui %5 : vector<[2]xi1> to vector<[2]xi8>
    vector.store %6, %arg0[%c0] : memref<8xi8>, vector<[2]xi8>
    return
  }
  memref.global @whilehs_63_b : memref<1xindex> = dense<2>
  memref.global @whilehs_63_a : memref<1xindex> = dense<23>
  func.func @zip_160(%arg0: memref<16xf32>, %arg1: memref<16xf32>) attributes {arm_locally_streaming} {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @zip_160_a : memref<16xf32>
    %1 = vector.load %0[%c0] : memref<16xf32>, vector<[4]xf32>
    %2 = memref.get_global @zip_160_b : memref<16xf32>
    %3 = vector.load %2[%c0] : memref<16xf32>, vector<[4]xf32>
    %4:2 = sve.shuffle_multi zip %1, %3 : 2 x vector<[4]xf32>
    vector.store %4#0, %arg0[%c0] : memref<16xf32>, vector<[4]xf32>
    vector.store %4#1, %arg1[%c0] : memref<16xf32>, vector<[4]xf32>
    return
  }
  memref.global @zip_160_b : memref<16xf32> = dense<[4.500000e+00, 6.500000e+00, 6.500000e+00, -4.500000e+00, -6.500000e+00, -2.500000e+00, 8.500000e+00, -7.500000e+00, -6.500000e+00, 5.500000e+00, 5.000000e-01, 5.500000e+00, -3.500000e+00, -5.000000e-01, 3.500000e+00, 5.500000e+00]>
  memref.global @zip_160_a : memref<16xf32> = dense<[-3.500000e+00, 5.500000e+00, 3.500000e+00, 3.500000e+00, 4.500000e+00, 5.500000e+00, 5.500000e+00, 3.500000e+00, -1.500000e+00, -1.500000e+00, -5.500000e+00, -3.500000e+00, -5.000000e-01, -5.000000e-01, -7.500000e+00, -5.000000e-01]>
  func.func @sdot_184(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @sdot_184_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @sdot_184_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @sdot_184_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.dot signed %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @sdot_184_b : memref<64xi8> = dense<[-128, 127, -63, -16, 16, -74, -83, -12, 89, -19, 25, 124, -97, 64, -24, -101, 30, 25, -21, 91, -122, 105, 38, 86, -4, -75, -42, -102, 67, -45, -120, 125, 120, 60, 90, -114, 95, 71, -7, -124, -106, -26, 33, -110, -59, 96, -37, 103, -54, -55, 0, 67, -81, -65, -92, 68, 119, 59, -21, -109, 81, -16, 118, -27]>
  memref.global @sdot_184_c : memref<64xi8> = dense<[-128, 127, -42, -7, -28, 45, 24, 116, -8, -19, 16, -65, -123, -110, 33, -83, -37, 105, -87, 81, -57, -106, -57, 35, 55, 103, -31, 76, 109, -85, 73, 59, -123, 17, -20, 54, 63, -125, -80, 100, 79, 29, -40, 25, -16, 40, 42, -20, -108, -102, -119, -35, 108, 38, -110, 8, 11, -95, -1, -122, -62, 83, 49, 10]>
  memref.global @sdot_184_a : memref<16xi32> = dense<[-2147483648, 2147483647, -130101050, 382380341, -306573831, -1185791091, 1934697598, -1359776314, 511309180, 944619743, 313236134, -635357964, -183122018, 198971016, 154438874, 420066408]>
  func.func @udot_193(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @udot_193_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @udot_193_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @udot_193_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.dot unsigned %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @udot_193_c : memref<64xi8> = dense<[-128, 127, -66, 74, -99, -114, -59, -6, 120, 71, 32, -63, 19, -57, -57, -56, -54, -7, -27, -113, -20, 122, 106, 58, 112, 91, -128, 87, -6, 66, 8, -115, 37, -73, -3, 91, 3, -62, 111, 60, 0, -66, -82, 51, 79, 98, 58, 87, 96, 127, 64, -114, -104, 121, 37, -10, -76, -118, 51, -89, -37, 115, -66, -10]>
  memref.global @udot_193_a : memref<16xi32> = dense<[-2147483648, 2147483647, -1271794208, 1571490520, 1738383142, -667922107, 1664616844, 760974005, -167706568, -579037204, -331036156, -1180713680, 1892951234, -751646589, 724190558, 831612638]>
  memref.global @udot_193_b : memref<64xi8> = dense<[-128, 127, 41, -56, -25, -93, 9, 126, 121, 111, 35, 110, -87, 124, 15, -70, -61, 85, -81, -54, 67, -79, 88, -17, -53, -127, -71, -77, -87, 41, -65, 63, 85, 74, -90, 83, 102, 25, 95, 97, 75, -60, 106, 116, 70, -74, 42, 14, -56, 7, -106, -80, -43, -110, -126, 39, 45, -107, -46, 87, 96, -120, 92, 77]>
  func.func @ummla_234(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @ummla_234_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @ummla_234_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @ummla_234_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.mmla unsigned %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @ummla_234_a : memref<16xi32> = dense<[-2147483648, 2147483647, -1161883402, -1815173769, 1023189499, 311640777, -288340015, 991456499, 1995408051, -1865071088, 1339000779, 1323899144, -213842845, 1609383265, 1150339635, -1186477622]>
  memref.global @ummla_234_b : memref<64xi8> = dense<[-128, 127, -113, 103, -4, 89, -11, -54, 59, -99, 54, 94, -111, 55, -124, -16, 117, 78, -18, 112, 15, -42, 60, 21, -74, -125, 77, 73, -72, -62, -45, 14, 56, -105, 17, -29, 68, -90, 107, -104, -50, -103, -49, -57, 104, -40, -52, -40, -57, 32, -8, -65, 57, 1, -72, -104, -38, -67, -101, -6, -104, 25, -56, -125]>
  memref.global @ummla_234_c : memref<64xi8> = dense<[-128, 127, -39, 106, -112, 92, -122, -66, -36, -88, -108, -105, 44, 116, 102, 10, 118, -77, -1, -14, 31, 83, 117, -117, 23, 118, 96, -25, 73, -53, -38, -39, -95, 34, -17, 127, -126, -78, 47, -113, 34, -1, -62, -26, 50, -21, 43, -47, 84, 98, -42, 73, 57, 63, 27, 7, -29, 53, -69, 53, -44, -53, 13, -39]>
  func.func @usdot_202(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @usdot_202_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @usdot_202_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @usdot_202_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.dot unsigned_by_signed %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @usdot_202_a : memref<16xi32> = dense<[-2147483648, 2147483647, -318300715, -1091375311, 1739452400, -1663983587, 433193260, 1523091314, -780155098, 567340923, -138790021, 2128648721, 264936699, -532596326, -888125906, -436460603]>
  memref.global @usdot_202_b : memref<64xi8> = dense<[-128, 127, 78, 61, -103, -97, 80, 91, -48, -54, 41, -31, -56, 123, 83, 32, -125, 59, 62, 57, -87, 68, -61, -110, -56, -103, 30, 7, 42, -108, -88, -63, -58, -6, 34, -21, -48, 99, -27, 81, 62, -61, 31, -35, 107, -116, -37, -66, -112, -56, 84, 21, -20, -99, -92, 89, 9, 112, 97, 110, -87, 47, -74, 25]>
  memref.global @usdot_202_c : memref<64xi8> = dense<[-128, 127, -11, -106, -7, -69, -23, -37, 73, 79, -63, -10, -23, 121, -50, -69, 68, 99, 55, -118, 118, 121, -98, -1, 17, -40, 112, -94, 34, -84, 5, 26, -62, -98, 33, -88, -53, -62, -40, -116, -128, -97, -93, 56, 116, -104, -89, 107, 104, -119, 13, 54, 101, -87, 49, -96, -39, -38, -126, 74, -29, -14, -49, 121]>
  func.func @usmmla_236(%arg0: memref<16xi32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @usmmla_236_a : memref<16xi32>
    %1 = vector.load %0[%c0] : memref<16xi32>, vector<[4]xi32>
    %2 = memref.get_global @usmmla_236_b : memref<64xi8>
    %3 = vector.load %2[%c0] : memref<64xi8>, vector<[16]xi8>
    %4 = memref.get_global @usmmla_236_c : memref<64xi8>
    %5 = vector.load %4[%c0] : memref<64xi8>, vector<[16]xi8>
    %6 = sve.mmla unsigned_by_signed %1, %3, %5 : vector<[16]xi8> into vector<[4]xi32>
    vector.store %6, %arg0[%c0] : memref<16xi32>, vector<[4]xi32>
    return
  }
  memref.global @usmmla_236_c : memref<64xi8> = dense<[-128, 127, -39, 31, -107, 16, 88, -120, -20, -58, -79, 104, 6, 43, -78, -75, 54, 87, 99, 93, 69, -110, 45, -125, -70, -31, 70, -8, 22, 116, 94, 56, 74, 97, 105, 95, -85, 23, 118, 21, 120, -95, -49, -81, -76, 75, -37, 62, -35, -93, 91, -120, -12, 94, -35, -82, 106, -103, -18, 60, 40, -72, -56, -9]>
  memref.global @usmmla_236_a : memref<16xi32> = dense<[-2147483648, 2147483647, 111417147, 287393306, -149015117, -35034042, 1836010741, 2063132798, -815934356, 665869378, -1644302056, 520646594, 1129130059, 1358585927, -1186872847, -1911869298]>
  memref.global @usmmla_236_b : memref<64xi8> = dense<[-128, 127, 61, 82, 84, 1, 96, 71, -122, 48, 107, 69, -92, 55, -74, 51, 100, 16, -69, 88, 19, 118, 93, 107, -55, -32, 63, -32, 76, -57, 35, -112, -42, -74, -89, -21, -121, 120, 32, 112, 87, -40, 41, -4, -112, 22, -85, -116, -111, -126, 100, -16, 35, 33, 36, -79, -61, 19, 7, -89, 77, 34, 112, 36]>
  func.func @splice_169(%arg0: memref<16xf32>) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @splice_169_a : memref<16xf32>
    %1 = vector.load %0[%c0] : memref<16xf32>, vector<[4]xf32>
    %2 = memref.get_global @splice_169_b : memref<16xf32>
    %3 = vector.load %2[%c0] : memref<16xf32>, vector<[4]xf32>
    %4 = memref.get_global @splice_169_c : memref<16xi8>
    %5 = vector.load %4[%c0] : memref<16xi8>, vector<[4]xi8>
    %6 = arith.trunci %5 : vector<[4]xi8> to vector<[4]xi1>
    %7 = sve.splice_active %6, %1, %3 : vector<[4]xf32>
    vector.store %7, %arg0[%c0] : memref<16xf32>, vector<[4]xf32>
    return
  }
  memref.global @splice_169_a : memref<16xf32> = dense<[-5.000000e-01, -4.500000e+00, -1.500000e+00, -7.500000e+00, -1.500000e+00, -3.500000e+00, -7.500000e+00, 6.500000e+00, -7.500000e+00, -5.000000e-01, 7.500000e+00, -2.500000e+00, -7.500000e+00, -5.000000e-01, -3.500000e+00, -5.500000e+00]>
  memref.global @splice_169_b : memref<16xf32> = dense<[-7.500000e+00, -3.500000e+00, 2.500000e+00, -5.500000e+00, 8.500000e+00, 5.000000e-01, -1.500000e+00, 4.500000e+00, -7.500000e+00, 5.000000e-01, 3.500000e+00, 5.000000e-01, 4.500000e+00, 4.500000e+00, 8.500000e+00, 8.500000e+00]>
  memref.global @splice_169_c : memref<16xi8> = dense<[0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0]>
}

