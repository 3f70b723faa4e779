module {
  func.func @widening(%arg0: !sme.array, %arg1: index, %arg2: vector<[16]xi8>, %arg3: vector<[8]xf16>, %arg4: vector<[4]xf32>) -> (vector<[8]xbf16>, vector<[8]xf16>) {
    sme.mlal %arg0[%arg1], (%arg2, %arg2), unsigned (%arg2) lane 15 : 2 x vector<[16]xi8>, vector<[16]xi8> into i32
    sme.mlal %arg0[%arg1], (%arg3, %arg3), (%arg3) : 2 x vector<[8]xf16>, vector<[8]xf16> into f32
    %0 = sve.truncate_multi interleave %arg4, %arg4 : 2 x vector<[4]xf32> to vector<[8]xbf16>
    %1 = sve.truncate_multi %arg4, %arg4 : 2 x vector<[4]xf32> to vector<[8]xf16>
    return %0, %1 : vector<[8]xbf16>, vector<[8]xf16>
  }
}

