// Each op against its definition in plain arithmetic on wider lanes.
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine,extreme --tolerance=0 --sizes=0/1/8/21

!h = vector<8xi16>
!w = vector<8xi64>
!mem = memref<64xi16>

func.func @vqdmulh(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqdmulh %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqdmulh_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k15 = arith.constant dense<15> : !w
    %k32767 = arith.constant dense<32767> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.shrsi %0, %k15 : !w
    %2 = arith.minsi %1, %k32767 : !w
    %r = arith.trunci %2 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmulh(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqrdmulh %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmulh_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k15 = arith.constant dense<15> : !w
    %k16384 = arith.constant dense<16384> : !w
    %k32767 = arith.constant dense<32767> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.addi %0, %k16384 : !w
    %2 = arith.shrsi %1, %k15 : !w
    %3 = arith.minsi %2, %k32767 : !w
    %r = arith.trunci %3 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqadd(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqadd %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqadd_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k32767 = arith.constant dense<32767> : !w
    %km32768 = arith.constant dense<-32768> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.addi %p, %q : !w
    %1 = arith.maxsi %0, %km32768 : !w
    %2 = arith.minsi %1, %k32767 : !w
    %r = arith.trunci %2 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqsub(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqsub unsigned %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqsub_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k0 = arith.constant dense<0> : !w
    %p = arith.extui %a : !h to !w
    %q = arith.extui %b : !h to !w
    %0 = arith.subi %p, %q : !w
    %1 = arith.maxsi %0, %k0 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vmulh(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vmulh unsigned %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vmulh_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k16 = arith.constant dense<16> : !w
    %p = arith.extui %a : !h to !w
    %q = arith.extui %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.shrsi %0, %k16 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrmulh(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vrmulh %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrmulh_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k16 = arith.constant dense<16> : !w
    %k32768 = arith.constant dense<32768> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.addi %0, %k32768 : !w
    %2 = arith.shrsi %1, %k16 : !w
    %r = arith.trunci %2 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vhadd(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vhadd %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vhadd_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k1 = arith.constant dense<1> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.addi %p, %q : !w
    %1 = arith.shrsi %0, %k1 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrhadd(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vrhadd unsigned %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrhadd_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k1 = arith.constant dense<1> : !w
    %p = arith.extui %a : !h to !w
    %q = arith.extui %b : !h to !w
    %0 = arith.addi %p, %q : !w
    %1 = arith.addi %0, %k1 : !w
    %2 = arith.shrsi %1, %k1 : !w
    %r = arith.trunci %2 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vhsub(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vhsub %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vhsub_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k1 = arith.constant dense<1> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.subi %p, %q : !w
    %1 = arith.shrsi %0, %k1 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vabd(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vabd %a, %b : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vabd_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %high = arith.maxsi %p, %q : !w
    %low = arith.minsi %p, %q : !w
    %0 = arith.subi %high, %low : !w
    %r = arith.trunci %0 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrshr(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vrshr %a, 5 : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrshr_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k16 = arith.constant dense<16> : !w
    %k5 = arith.constant dense<5> : !w
    %p = arith.extsi %a : !h to !w
    %0 = arith.addi %p, %k16 : !w
    %1 = arith.shrsi %0, %k5 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrshl(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %right = arith.constant dense<-3> : !h
    %r = mve.vshl round %a, %right : !h, !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vrshl_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k3 = arith.constant dense<3> : !w
    %k4 = arith.constant dense<4> : !w
    %p = arith.extsi %a : !h to !w
    %0 = arith.addi %p, %k4 : !w
    %1 = arith.shrsi %0, %k3 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqshl(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %left = arith.constant 3 : i32
    %r = mve.vshl unsigned saturate %a, %left : !h, i32
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqshl_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k3 = arith.constant dense<3> : !w
    %k65535 = arith.constant dense<65535> : !w
    %p = arith.extui %a : !h to !w
    %0 = arith.shli %p, %k3 : !w
    %1 = arith.minsi %0, %k65535 : !w
    %r = arith.trunci %1 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vmull_vqmovn(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %even = mve.vmull %a, %b : !h
    %odd = mve.vmull top %a, %b : !h
    %half = mve.vqmovn to_unsigned %even into %a : !h
    %r = mve.vqmovn to_unsigned top %odd into %half : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vmull_vqmovn_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k0 = arith.constant dense<0> : !w
    %k65535 = arith.constant dense<65535> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.maxsi %0, %k0 : !w
    %2 = arith.minsi %1, %k65535 : !w
    %r = arith.trunci %2 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqdmull_vshrn(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %even = mve.vqdmull %a, %b : !h
    %odd = mve.vqdmull top %a, %b : !h
    %half = mve.vshrn round saturate %even, 9 into %a : !h
    %r = mve.vshrn round saturate top %odd, 9 into %half : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqdmull_vshrn_reference(%x: !mem, %y: !mem) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k128 = arith.constant dense<128> : !w
    %k32767 = arith.constant dense<32767> : !w
    %k8 = arith.constant dense<8> : !w
    %km32768 = arith.constant dense<-32768> : !w
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.addi %0, %k128 : !w
    %2 = arith.shrsi %1, %k8 : !w
    %3 = arith.maxsi %2, %km32768 : !w
    %4 = arith.minsi %3, %k32767 : !w
    %r = arith.trunci %4 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @across_lanes(%x: memref<?xi16>, %y: memref<?xi16>) -> (i32, i64, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %long = arith.constant 0 : i64
  %n = memref.dim %x, %c0 : memref<?xi16>
  %r:6 = mve.loop (%i, %m) over %n : vector<8xi1>
      iter_args(%0 = %zero, %1 = %long, %2 = %zero, %3 = %zero, %4 = %zero, %5 = %zero)
      -> (i32, i64, i32, i32, i32, i32) {
    %a = mve.vldr %x[%i] mask %m : memref<?xi16>, !h
    %b = mve.vldr %y[%i] mask %m : memref<?xi16>, !h
    %dot = mve.vmlava %0, %a, %b mask %m : !h
    %wide = mve.vmlalva %1, %a, %b mask %m : !h
    %part = mve.vaddv unsigned %a mask %m : !h -> i32
    %sum = arith.addi %2, %part : i32
    %least = mve.vminv %3, %a mask %m : !h
    %most = mve.vmaxv unsigned %4, %a mask %m : !h
    %apart = mve.vabav %5, %a, %b mask %m : !h
    mve.yield %dot, %wide, %sum, %least, %most, %apart : i32, i64, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : i32, i64, i32, i32, i32, i32
}

func.func @across_lanes_reference(%x: memref<?xi16>, %y: memref<?xi16>) -> (i32, i64, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %long = arith.constant 0 : i64
  %n = memref.dim %x, %c0 : memref<?xi16>
  %r:6 = affine.for %i = 0 to %n
      iter_args(%0 = %zero, %1 = %long, %2 = %zero, %3 = %zero, %4 = %zero, %5 = %zero)
      -> (i32, i64, i32, i32, i32, i32) {
    %a = memref.load %x[%i] : memref<?xi16>
    %b = memref.load %y[%i] : memref<?xi16>
    %p = arith.extsi %a : i16 to i32
    %q = arith.extsi %b : i16 to i32
    %u = arith.extui %a : i16 to i32
    %product = arith.muli %p, %q : i32
    %extended = arith.extsi %product : i32 to i64
    %difference = arith.subi %p, %q : i32
    %negated = arith.subi %q, %p : i32
    %distance = arith.maxsi %difference, %negated : i32
    %dot = arith.addi %0, %product : i32
    %wide = arith.addi %1, %extended : i64
    %sum = arith.addi %2, %u : i32
    %least = arith.minsi %3, %p : i32
    %most = arith.maxui %4, %u : i32
    %apart = arith.addi %5, %distance : i32
    affine.yield %dot, %wide, %sum, %least, %most, %apart : i32, i64, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : i32, i64, i32, i32, i32, i32
}

// Odd byte addresses, a widening gather and a narrowing store, in a loop.
func.func @look_up(%keys: memref<?xi8>, %table: memref<256xi16>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %keys, %c0 : memref<?xi8>
  mve.loop (%i, %m) over %n : vector<4xi1> {
    %key = mve.vldr unsigned %keys[%i] mask %m : memref<?xi8>, vector<4xi32>
    %value = mve.gather %table[%c0][%key] mask %m : memref<256xi16>, vector<4xi32>
    mve.vstr %value, %keys[%i] mask %m : memref<?xi8>, vector<4xi32>
  }
  return
}

func.func @look_up_reference(%keys: memref<?xi8>, %table: memref<256xi16>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %keys, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    %key = memref.load %keys[%i] : memref<?xi8>
    %at = arith.index_castui %key : i8 to index
    %value = memref.load %table[%at] : memref<256xi16>
    %byte = arith.trunci %value : i16 to i8
    memref.store %byte, %keys[%i] : memref<?xi8>
  }
  return
}

// Reverses the fields of each record, and scatters one field backward.
func.func @records(%x: memref<32xi16>, %y: memref<32xi16>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %backward = arith.constant dense<[7, 6, 5, 4, 3, 2, 1, 0]> : !h
  %four:4 = mve.vld4 %x[%c0] : memref<32xi16>, !h
  %two:2 = mve.vld2 %y[%c0] : memref<32xi16>, !h
  mve.vst4 %four#3, %four#2, %four#1, %four#0, %x[%c0] : memref<32xi16>, !h
  mve.vst2 %two#1, %two#0, %y[%c0] : memref<32xi16>, !h
  mve.scatter %two#0, %y[%c16][%backward] : memref<32xi16>, !h
  return
}

func.func @records_reference(%x: memref<32xi16>, %y: memref<32xi16>) {
  affine.for %i = 0 to 8 {
    %four = affine.vector_load %x[4 * %i] : memref<32xi16>, vector<4xi16>
    %ruof = vector.shuffle %four, %four [3, 2, 1, 0] : vector<4xi16>, vector<4xi16>
    affine.vector_store %ruof, %x[4 * %i] : memref<32xi16>, vector<4xi16>
    %even = affine.load %y[2 * %i] : memref<32xi16>
    %odd = affine.load %y[2 * %i + 1] : memref<32xi16>
    affine.store %odd, %y[2 * %i] : memref<32xi16>
    affine.store %even, %y[2 * %i + 1] : memref<32xi16>
    affine.store %even, %y[23 - %i] : memref<32xi16>
  }
  return
}

func.func @vqdmlah(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqdmlah %a, %b, %scalar : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqdmlah_reference(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k15 = arith.constant dense<15> : !w
    %half = arith.constant dense<0> : !w
    %least = arith.constant dense<-32768> : !w
    %most = arith.constant dense<32767> : !w
    %low = arith.trunci %scalar : i32 to i16
    %c = vector.broadcast %low : i16 to !h
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %s = arith.extsi %c : !h to !w
    %0 = arith.muli %q, %s : !w
    %1 = arith.addi %0, %half : !w
    %2 = arith.shrsi %1, %k15 : !w
    %3 = arith.addi %2, %p : !w
    %4 = arith.minsi %3, %most : !w
    %5 = arith.maxsi %4, %least : !w
    %r = arith.trunci %5 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmlah(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqrdmlah %a, %b, %scalar : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmlah_reference(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k15 = arith.constant dense<15> : !w
    %half = arith.constant dense<16384> : !w
    %least = arith.constant dense<-32768> : !w
    %most = arith.constant dense<32767> : !w
    %low = arith.trunci %scalar : i32 to i16
    %c = vector.broadcast %low : i16 to !h
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %s = arith.extsi %c : !h to !w
    %0 = arith.muli %q, %s : !w
    %1 = arith.addi %0, %half : !w
    %2 = arith.shrsi %1, %k15 : !w
    %3 = arith.addi %2, %p : !w
    %4 = arith.minsi %3, %most : !w
    %5 = arith.maxsi %4, %least : !w
    %r = arith.trunci %5 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmlash(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %r = mve.vqrdmlash %a, %b, %scalar : !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}

func.func @vqrdmlash_reference(%x: !mem, %y: !mem, %scalar: i32) {
  affine.for %i = 0 to 64 step 8 {
    %a = vector.load %x[%i] : !mem, !h
    %b = vector.load %y[%i] : !mem, !h
    %k15 = arith.constant dense<15> : !w
    %half = arith.constant dense<16384> : !w
    %least = arith.constant dense<-32768> : !w
    %most = arith.constant dense<32767> : !w
    %low = arith.trunci %scalar : i32 to i16
    %c = vector.broadcast %low : i16 to !h
    %p = arith.extsi %a : !h to !w
    %q = arith.extsi %b : !h to !w
    %s = arith.extsi %c : !h to !w
    %0 = arith.muli %p, %q : !w
    %1 = arith.addi %0, %half : !w
    %2 = arith.shrsi %1, %k15 : !w
    %3 = arith.addi %2, %s : !w
    %4 = arith.minsi %3, %most : !w
    %5 = arith.maxsi %4, %least : !w
    %r = arith.trunci %5 : !w to !h
    vector.store %r, %x[%i] : !mem, !h
  }
  return
}
