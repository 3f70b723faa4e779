"builtin.module"() ({
  "func.func"() <{function_type = (!sme.array, index, vector<[16]xi8>, vector<[8]xf16>, vector<[4]xf32>) -> (vector<[8]xbf16>, vector<[8]xf16>), sym_name = "widening"}> ({
  ^bb0(%arg0: !sme.array, %arg1: index, %arg2: vector<[16]xi8>, %arg3: vector<[8]xf16>, %arg4: vector<[4]xf32>):
    "sme.mlal"(%arg0, %arg1, %arg2, %arg2, %arg2) <{accumulator_type = i32, lane = 15 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 1>, rhs_unsigned}> : (!sme.array, index, vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) -> ()
    "sme.mlal"(%arg0, %arg1, %arg3, %arg3, %arg3) <{accumulator_type = f32, operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (!sme.array, index, vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>) -> ()
    %0 = "sve.truncate_multi"(%arg4, %arg4) <{interleave}> : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[8]xbf16>
    %1 = "sve.truncate_multi"(%arg4, %arg4) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[8]xf16>
    "func.return"(%0, %1) : (vector<[8]xbf16>, vector<[8]xf16>) -> ()
  }) : () -> ()
}) : () -> ()

