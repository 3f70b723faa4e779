# A bare-metal Cortex-M55 image that runs an int8 network, and a streaming model with state:
#   cmake -S . -B build && cmake --build build
#   qemu-system-arm -M mps3-an547 -nographic -semihosting -kernel build/stripes.elf
cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(Stripes C)

set(FLOAT_ABI hard CACHE STRING "hard, softfp or soft")
find_package(Armature REQUIRED COMPONENTS Models)
find_program(PYTHON python3 REQUIRED)
set(triple thumbv8.1m.main-none-eabi)
if(FLOAT_ABI STREQUAL hard)
  string(APPEND triple hf)
endif()

add_custom_command(OUTPUT stripes.mlir
  COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/make_network.py stripes.mlir
  DEPENDS make_network.py VERBATIM)
armature_add_model(stripes ${PROJECT_BINARY_DIR}/stripes.mlir
  CPU cortex-m55 TRIPLE ${triple} SIZES 1)
armature_add_model(votes votes.mlir CPU cortex-m55 TRIPLE ${triple})

add_executable(stripes.elf main.c startup.c)
set(cpu -mcpu=cortex-m55 -mfloat-abi=${FLOAT_ABI})
target_link_libraries(stripes.elf PRIVATE stripes votes)
target_compile_options(stripes.elf PRIVATE ${cpu} -O2 -Wall)
target_link_options(stripes.elf PRIVATE ${cpu} --specs=rdimon.specs
  -T${PROJECT_SOURCE_DIR}/an547.ld -Wl,--gc-sections)
