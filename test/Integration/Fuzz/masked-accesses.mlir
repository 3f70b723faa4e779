// Masked accesses that LLVM 22 gets wrong unaided.
// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=128,512 --sizes=2
// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=2 --entry=fixed_passthru --entry=halves --entry=load_before_store

// The load extends the signs of its bytes; the pass-through must follow.
func.func @fixed_passthru(%a: memref<64xi8>, %out: memref<64xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  %other = arith.constant dense<-3> : vector<4xi8>
  %x = vector.maskedload %a[%c0], %mask, %other : memref<64xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %y = vector.load %a[%n] : memref<64xi8>, vector<4xi8>
  %less = arith.cmpi sle, %x, %y : vector<4xi8>
  %flags = arith.extui %less : vector<4xi1> to vector<4xi32>
  vector.store %flags, %out[%c0] : memref<64xi32>, vector<4xi32>
  return
}

func.func @halves(%a: memref<16xf16>, %out: memref<16xf16>, %n: index) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<8xi1>
  %offsets = arith.constant dense<[0, 2, 4, 6, 8, 10, 12, 14]> : vector<8xi32>
  %other = arith.constant dense<1.0> : vector<8xf16>
  %x = vector.gather %a[%c0] [%offsets], %mask, %other
      : memref<16xf16>, vector<8xi32>, vector<8xi1>, vector<8xf16> into vector<8xf16>
  vector.scatter %out[%c0] [%offsets], %mask, %x : memref<16xf16>, vector<8xi32>, vector<8xi1>, vector<8xf16>
  return
}

func.func @scalable_passthru(%a: memref<64xi8>, %out: memref<64xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<[4]xi1>
  %other = arith.constant dense<-3> : vector<[4]xi8>
  %x = vector.maskedload %a[%c0], %mask, %other : memref<64xi8>, vector<[4]xi1>, vector<[4]xi8> into vector<[4]xi8>
  %y = vector.load %a[%n] : memref<64xi8>, vector<[4]xi8>
  %less = arith.cmpi sle, %x, %y : vector<[4]xi8>
  %flags = arith.extui %less : vector<[4]xi1> to vector<[4]xi32>
  vector.store %flags, %out[%c0] : memref<64xi32>, vector<[4]xi32>
  return
}

// The select must not take the load with it past the store.
func.func @load_before_store(%a: memref<64xi32>, %out: memref<64xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  %zeros = arith.constant dense<0> : vector<4xi32>
  %sevens = arith.constant dense<7> : vector<4xi32>
  %x = vector.maskedload %a[%c0], %mask, %zeros : memref<64xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.store %sevens, %a[%c0] : memref<64xi32>, vector<4xi32>
  %y = arith.select %mask, %x, %sevens : vector<4xi1>, vector<4xi32>
  vector.store %y, %out[%c0] : memref<64xi32>, vector<4xi32>
  return
}
