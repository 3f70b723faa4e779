#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> ()>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
module attributes {armature.options = #armature.options<>, armature.target = #armature.target<triple = "aarch64-unknown-linux-gnu", cpu = "apple-m4", features = "CONTEXTIDREL2,aes,alternate-sextload-cvt-f32-pattern,altnzcv,am,amvs,apple-m4,arith-bcc-fusion,arith-cbz-fusion,bf16,bti,ccdp,ccpp,complxnum,crc,disable-latency-sched-heuristic,dit,dotprod,ecv,el2vmsa,el3,fgt,flagm,fp-armv8,fp16fml,fpac,fptoint,fullfp16,fuse-address,fuse-adrp-add,fuse-aes,fuse-arith-logic,fuse-crypto-eor,fuse-csel,fuse-literals,hcx,i8mm,jsconv,lor,lse,lse2,max-interleave-factor-4,mpam,neon,no-zcz-fpr64,nv,pan,pan-rwv,pauth,perfmon,predres,ras,rcpc,rcpc-immo,rdm,sb,sel2,sha2,sha3,sme,sme-f64f64,sme-i16i64,sme2,specrestrict,tlb-rmi,tracev8.4,uaops,v8.1a,v8.2a,v8.3a,v8.4a,v8.5a,v8.6a,v8.7a,v8a,vh,wfxt,xs,zcm-fpr128,zcm-gpr64,zcz-fpr128,zcz-gpr32,zcz-gpr64,pstate-sm0,pstate-sm1,pstate-za1">, dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  func.func @layer(%arg0: tensor<32x48xf32>, %arg1: tensor<64x48xf32>) -> tensor<32x64xf32> attributes {armature.signature = {name = "layer", parameters = ["input0", "input1", "output0"], type = (tensor<32x48xf32>, tensor<64x48xf32>) -> tensor<32x64xf32>}} {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<32x64xf32>
    %1 = armature.contraction sizes [32, 64, 48] factors(%arg0 : tensor<32x48xf32>, %arg1 : tensor<64x48xf32>) start(%cst : f32) into(%0 : tensor<32x64xf32>) -> tensor<32x64xf32> attributes {indexing_maps = [#map, #map1, #map2, #map3]} {
    ^bb0(%arg2: f32):
      armature.yield %arg2 : f32
    }
    return %1 : tensor<32x64xf32>
  }
}

