// The f32 matmul at every streaming length: empty and tiny sizes, primes, one
// either side of each block size, and depths that take several panels.
// DEFINE: %{check} = armature run %s --check --vector-bits=all
// RUN: %{check} --mcpu=apple-m4 --sizes=M=0/1/2,N=0/1/3,K=0/1/1031 \
// RUN:   --sizes=M=3/4/5/7/8/9/15/16/17/31/32/33/63/64/65/127/129/255/257,N=67,K=13 \
// RUN:   --sizes=M=1/35,N=3/4/5/7/8/9/15/16/17/31/32/33/47/63/64/65/127/128/129/255/256/257/1023/1025,K=37 \
// RUN:   --sizes=M=1/19,N=71,K=3/4/5/7/8/9/15/16/17/31/32/33/63/64/65/255/257/511/512/513/4099 \
// RUN:   --entry=on_memrefs
// RUN: %{check} --mcpu=apple-m4 --sizes=M=1/37,N=0/53,K=0/2053 --entry=on_tensors --entry=static_shape
// RUN: %{check} --mcpu=c1-ultra --sizes=M=1/37,N=53,K=61 --entry=on_memrefs --dormant-za
// RUN: %{check} --mcpu=apple-m4 --mattr=-sme2 --sizes=M=1/37,N=13/83,K=61/523 --entry=on_memrefs
// RUN: %{check} --mcpu=apple-m4 --stack-limit=4096 --sizes=M=70,N=83,K=61 --entry=on_memrefs

func.func @on_memrefs(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

func.func @on_tensors(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>)
    -> tensor<?x?xf32> attributes {armature.shapes = "MxK,KxN,MxN"} {
  %sum = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}

func.func @static_shape(%a: tensor<67x1201xf32>, %b: tensor<1201x107xf32>) -> tensor<67x107xf32> {
  %zeros = arith.constant dense<0.0> : tensor<67x107xf32>
  %product = linalg.matmul ins(%a, %b : tensor<67x1201xf32>, tensor<1201x107xf32>)
      outs(%zeros : tensor<67x107xf32>) -> tensor<67x107xf32>
  return %product : tensor<67x107xf32>
}
