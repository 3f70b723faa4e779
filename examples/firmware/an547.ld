/* The tightly coupled memories of Arm's MPS3 AN547 board. Like a debugger,
   QEMU loads each section where it runs. */
MEMORY {
  ITCM (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  DTCM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}
ENTRY(_start)
SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text*)
    KEEP(*(.init))
    KEEP(*(.fini))
    *(.rodata*)
  } > ITCM
  .ARM.exidx : { *(.ARM.exidx*) } > ITCM
  .data : { *(.data*) } > DTCM
  .bss : {
    __bss_start__ = .;
    *(.bss*)
    __bss_end__ = .;
  } > DTCM
  end = .;
  __end__ = .;
  __stack = ORIGIN(DTCM) + LENGTH(DTCM);
}
