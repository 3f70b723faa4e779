/* The guest's memory map on mps3-an547: the vector table at the reset address,
   and all else in the first gigabyte of DDR.
   SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */

ENTRY(__armature_reset)

__image_begin = 0x60000000;
__heap_end = 0x7f000000;
__stack_limit = 0x7f800000;
__stack_top = 0x80000000;
__buffers_begin = 0x80000000;
__buffers_end = 0xa0000000;

SECTIONS {
  .vectors 0 : { KEEP(*(.vectors)) }
  .text __image_begin : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .ARM.extab*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  /* A write to a page that holds code makes QEMU translate it again. */
  .data ALIGN(4096) : { *(.data .data.*) }
  .bss : { *(.bss .bss.* COMMON) }
  __heap_begin = ALIGN(64);
}
