// Each reference here is one that upstream's folds would get wrong.
// RUN: armature run %s --mcpu=cortex-a76 --check --tolerance=0 --data=fine

// The folds take this pair of transfers for a copy of the whole tensor.
func.func @masked_copy(%from: tensor<4xi32>, %to: tensor<4xi32>) -> tensor<4xi32> {
  %head = tensor.extract_slice %from[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %result = tensor.insert_slice %head into %to[0] [3] [1] : tensor<3xi32> into tensor<4xi32>
  return %result : tensor<4xi32>
}
func.func @masked_copy_reference(%from: tensor<4xi32>, %to: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %mask = vector.constant_mask [3] : vector<4xi1>
  %all = vector.transfer_read %from[%c0], %pad {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %result = vector.transfer_write %all, %to[%c0], %mask {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %result : tensor<4xi32>
}
