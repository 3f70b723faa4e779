# Compiles the guest's code for each platform and embeds it in the library, so
# that a run compiles no C and an installation has no files to find.

find_program(ARMATURE_CLANG NAMES clang clang-22 HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED
  DOC "A Clang that can target AArch64 and Arm")
file(GLOB headers *.h)

# Defines armature::run::embedded::get<name>().
function(embed name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DNAME=get${name} -DINPUT=${file} -DOUTPUT=${source} -P ${script}
    DEPENDS ${file} ${script}
    VERBATIM)
  set(sources ${sources} ${source} PARENT_SCOPE)
endfunction()

macro(embed_compiled name source)
  set(binary ${CMAKE_CURRENT_BINARY_DIR}/${name}.bin)
  add_custom_command(OUTPUT ${binary}
    COMMAND ${ARMATURE_CLANG} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${binary}
    DEPENDS ${source} ${headers}
    VERBATIM)
  embed(${name} ${binary})
endmacro()

set(freestanding -c -O2 -Wall -ffreestanding)
# After a call the server may find itself in streaming mode, where NEON faults.
embed_compiled(AArch64Server Linux.c ${freestanding}
  --target=aarch64-linux-gnu -march=armv8-a+sme -mno-implicit-float)
embed_compiled(SMESupport SMESupport.s -c --target=aarch64-linux-gnu)
embed_compiled(CortexMServer CortexM.c ${freestanding}
  --target=thumbv8.1m.main-none-eabi -mfloat-abi=soft)
embed(CortexMLinkerScript ${CMAKE_CURRENT_SOURCE_DIR}/CortexM.ld)
embed_compiled(QemuPlugin QemuPlugin.c -O2 -Wall -shared -fPIC)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  embed(HostServer ${CMAKE_CURRENT_BINARY_DIR}/AArch64Server.bin)
else()
  embed_compiled(HostServer Linux.c ${freestanding})
endif()

add_library(ArmatureGuest OBJECT ${sources})
target_sources(Armature PRIVATE $<TARGET_OBJECTS:ArmatureGuest>)
