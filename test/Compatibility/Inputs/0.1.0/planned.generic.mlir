#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> ()>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
"builtin.module"() ({
  "func.func"() <{arg_attrs = [{armature.bare}, {armature.bare}, {armature.bare}, {armature.bare}], function_type = (memref<32x48xf32>, memref<64x48xf32>, memref<32x64xf32>, memref<0xi8>) -> (), sym_name = "armature_layer"}> ({
  ^bb0(%arg0: memref<32x48xf32>, %arg1: memref<64x48xf32>, %arg2: memref<32x64xf32>, %arg3: memref<0xi8>):
    %0 = "arith.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
    "armature.contraction"(%arg0, %arg1, %0, %arg2) <{indexing_maps = [#map, #map1, #map2, #map3], kind = #vector.kind<add>, operandSegmentSizes = array<i32: 1, 1, 0, 1, 0, 1, 0, 0>, static_sizes = array<i64: 32, 64, 48>}> ({
    ^bb0(%arg4: f32):
      "armature.yield"(%arg4) : (f32) -> ()
    }, {
    }) : (memref<32x48xf32>, memref<64x48xf32>, f32, memref<32x64xf32>) -> ()
    "func.return"() : () -> ()
  }) {armature.signature = {name = "layer", parameters = ["input0", "input1", "output0"], type = (tensor<32x48xf32>, tensor<64x48xf32>) -> tensor<32x64xf32>}, armature.workspace_bytes = 0 : i64} : () -> ()
}) {armature.options = #armature.options<strict_fp = true, remarks = true, stack_limit = 65536>, armature.target = #armature.target<triple = "aarch64-unknown-linux-gnu", cpu = "c1-ultra", features = "CONTEXTIDREL2,altnzcv,alu-lsl-fast,am,amvs,avoid-ldapur,bf16,bti,c1-ultra,ccdp,ccidx,ccpp,chk,clrbhb,complxnum,crc,dit,dotprod,ecv,el2vmsa,el3,enable-select-opt,ete,fgt,flagm,fp-armv8,fp16fml,fpac,fptoint,fullfp16,fuse-adrp-add,fuse-aes,fuse-csel,fuse-cset,hbc,hcx,i8mm,jsconv,lor,lse,lse2,mops,mpam,mte,neon,nmi,nv,pan,pan-rwv,pauth,perfmon,predictable-select-expensive,predres,ras,rcpc,rcpc-immo,rcpc3,rdm,sb,sel2,sme,sme2,spe,spe-eef,specres2,specrestrict,ssbs,sve,sve-bitperm,sve2,tlb-rmi,tracev8.4,trbe,uaops,use-fixed-over-scalable-if-equal-cost,use-postra-scheduler,v8.1a,v8.2a,v8.3a,v8.4a,v8.5a,v8.6a,v8.7a,v8.8a,v8a,v9.1a,v9.2a,v9.3a,v9a,vh,wfxt,xs,pstate-sm0,pstate-sm1,pstate-za1", sve_vector_bits = 128, streaming_vector_bits = 512>, dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} : () -> ()

