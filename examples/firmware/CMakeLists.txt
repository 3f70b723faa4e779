# A bare-metal Cortex-M55 image that runs an int8 network:
#   cmake -S . -B build && cmake --build build
#   qemu-system-arm -M mps3-an547 -nographic -semihosting -kernel build/stripes.elf
cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(Stripes C)

set(FLOAT_ABI hard CACHE STRING "hard, softfp or soft")
find_program(ARMATURE armature REQUIRED)
find_program(PYTHON python3 REQUIRED)
set(triple thumbv8.1m.main-none-eabi)
if(FLOAT_ABI STREQUAL hard)
  string(APPEND triple hf)
endif()

add_custom_command(OUTPUT stripes.mlir
  COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/make_network.py stripes.mlir
  DEPENDS make_network.py VERBATIM)
add_custom_command(OUTPUT stripes.o stripes.h
  COMMAND ${ARMATURE} compile stripes.mlir --mcpu=cortex-m55 --mtriple=${triple}
          --prefix=stripes_ -o stripes.o --header=stripes.h
  DEPENDS stripes.mlir VERBATIM)

add_executable(stripes.elf main.c startup.c stripes.o stripes.h)
set(cpu -mcpu=cortex-m55 -mfloat-abi=${FLOAT_ABI})
target_include_directories(stripes.elf PRIVATE ${PROJECT_BINARY_DIR})
target_compile_options(stripes.elf PRIVATE ${cpu} -O2 -Wall)
target_link_options(stripes.elf PRIVATE ${cpu} --specs=rdimon.specs
  -T${PROJECT_SOURCE_DIR}/an547.ld -Wl,--gc-sections)
