/* Arm's MPS3 AN547 board. The image lies in flash, and startup.c copies what
   must be fast to the tightly coupled memories. */
MEMORY {
  ITCM (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  DTCM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
  FLASH (rx) : ORIGIN = 0x28000000, LENGTH = 8M
}
ENTRY(_start)
SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > ITCM

  /* The first rule that matches a section wins, so these come before .text.
     `armature compile --remarks` names the sections of each layer. */
  .itcm : ALIGN(16) {
    __itcm_start = .;
    *(.text.stripes_main.layer0)
    __itcm_end = .;
  } > ITCM AT > FLASH
  __itcm_image = LOADADDR(.itcm);
  .data : ALIGN(16) {
    __dtcm_start = .;
    *(.rodata.stripes_main.layer0.*)
    *(.data*)
    __dtcm_end = .;
  } > DTCM AT > FLASH
  __dtcm_image = LOADADDR(.data);

  .text : {
    *(.text*)
    KEEP(*(.init))
    KEEP(*(.fini))
    *(.rodata*)
  } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .bss (NOLOAD) : {
    __bss_start__ = .;
    *(.bss*)
    __bss_end__ = .;
  } > DTCM AT > DTCM
  end = .;
  __end__ = .;
  __stack = ORIGIN(DTCM) + LENGTH(DTCM);
}
