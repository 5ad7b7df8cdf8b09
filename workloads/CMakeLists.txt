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

file(GLOB_RECURSE runtime_headers CONFIGURE_DEPENDS runtime/*.h)
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} runtime/*.c)
function(add_runtime library dialect)
  foreach(source IN LISTS runtime)
    string(MAKE_C_IDENTIFIER ${dialect}/${source} object)
    add_custom_command(OUTPUT ${object}.o
      COMMAND ${cc} -mxbgas=${dialect} -std=gnu23 -g0 -fwrapv -fomit-frame-pointer
              -ffunction-sections -fdata-sections -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}.o
      DEPENDS ${source} ${headers} ${runtime_headers} ${driver})
    list(APPEND objects ${object}.o)
  endforeach()
  add_custom_command(OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${library}
    COMMAND ${Python_EXECUTABLE} -m ziglang ar rcs ${library} ${objects}
    DEPENDS ${objects})
endfunction()
set(library ${guest}/lib/libfarside.a)
set(legacy_library ${guest}/lib/libfarside-legacy.a)
add_runtime(${library} rev)
add_runtime(${legacy_library} legacy)

file(GLOB shared_headers CONFIGURE_DEPENDS *.h)
file(GLOB workloads CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS workloads)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT bin/${name} COMMAND ${cc} ${source} -o bin/${name}
                     DEPENDS ${source} ${shared_headers} ${library})
  list(APPEND programs ${CMAKE_CURRENT_BINARY_DIR}/bin/${name})
endforeach()
add_custom_target(workloads ALL DEPENDS ${programs} ${legacy_library})

install(DIRECTORY ${guest} DESTINATION ${BUILT})
install(FILES ${programs} DESTINATION ${BUILT}/workloads)
