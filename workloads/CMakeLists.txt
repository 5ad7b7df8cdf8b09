# Guest code, compiled by the same driver as `farside cc`. Each C file here is one bundled workload.
set(guest ${CMAKE_CURRENT_BINARY_DIR}/guest)
set(driver ${PROJECT_SOURCE_DIR}/sst-configs/farside/compiler.py)
set(cc ${Python_EXECUTABLE} ${driver} ${guest} cc -O2 -Wall -Wextra -Werror)
file(MAKE_DIRECTORY ${guest}/include ${guest}/lib ${CMAKE_CURRENT_BINARY_DIR}/bin)

set(headers ${guest}/include/xbgas-mnemonics.h)
add_custom_command(OUTPUT mnemonics.h COMMAND farside-engine mnemonics > mnemonics.h
                   DEPENDS farside-engine farside-models)
add_custom_command(OUTPUT ${headers} COMMAND ${CMAKE_COMMAND} -E copy_if_different mnemonics.h ${headers}
                   DEPENDS mnemonics.h)
file(GLOB_RECURSE public CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*.h)
foreach(header IN LISTS public)
  configure_file(${header} ${guest}/${header} COPYONLY)
  list(APPEND headers ${guest}/${header})
endforeach()

# Makes guest/lib/NAME.a of the C files under `folder`, compiled with the remaining arguments.
function(add_guest_library name folder)
  file(GLOB_RECURSE own_headers CONFIGURE_DEPENDS ${folder}/*.h)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.c)
  foreach(source IN LISTS sources)
    string(MAKE_C_IDENTIFIER ${name}/${source} object)
    add_custom_command(OUTPUT ${object}.o
      COMMAND ${cc} ${ARGN} -std=gnu23 -g0 -fwrapv -fomit-frame-pointer
              -ffunction-sections -fdata-sections -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}.o
      DEPENDS ${source} ${headers} ${own_headers} ${driver})
    list(APPEND objects ${object}.o)
  endforeach()
  set(library ${guest}/lib/${name}.a)
  add_custom_command(OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${library}
    COMMAND ${Python_EXECUTABLE} -m ziglang ar rcs ${library} ${objects}
    DEPENDS ${objects})
endfunction()
add_guest_library(libfarside runtime -mxbgas=rev)
add_guest_library(libfarside-legacy runtime -mxbgas=legacy)
set(library ${guest}/lib/libfarside.a)
set(legacy_library ${guest}/lib/libfarside-legacy.a)

find_python_package(zig_package ziglang)
set(musl_folders src src/internal arch/riscv64 arch/generic)  # tests/lint.py names them too.
list(TRANSFORM musl_folders PREPEND -idirafter${zig_package}/lib/libc/musl/)
# Without -fno-builtin, the compiler would turn memcpy's loop into a call of memcpy.
add_guest_library(libfarside-c libc -march=rv64g -fno-builtin -fno-stack-protector
                  -fPIE -fdirect-access-external-data ${musl_folders})
set(libc ${guest}/lib/libfarside-c.a)
set(libc_symbols ${guest}/lib/libc-symbols.o)
add_custom_command(OUTPUT ${libc_symbols}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/libc/list_symbols.py ${libc} libc-symbols.S
  COMMAND ${cc} -march=rv64g -g0 -c libc-symbols.S -o ${libc_symbols}
  DEPENDS ${libc} libc/list_symbols.py)

file(GLOB shared_headers CONFIGURE_DEPENDS *.h)
file(GLOB workloads CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS workloads)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT bin/${name} COMMAND ${cc} ${source} -o bin/${name}
                     DEPENDS ${source} ${shared_headers} ${library} ${libc_symbols})
  list(APPEND programs ${CMAKE_CURRENT_BINARY_DIR}/bin/${name})
endforeach()
add_custom_target(workloads ALL DEPENDS ${programs} ${legacy_library})

install(DIRECTORY ${guest} DESTINATION ${BUILT})
install(FILES ${programs} DESTINATION ${BUILT}/workloads)
