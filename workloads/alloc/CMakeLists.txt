# The allocation libraries, linked by the same driver as `farside library`. Each C file is one.
get_directory_property(guest DIRECTORY .. DEFINITION guest)
set(linker ${PROJECT_SOURCE_DIR}/sst-configs/farside/library_compiler.py)
configure_file(support/start.c ${guest}/lib/alloc_start.c COPYONLY)

file(GLOB library_headers CONFIGURE_DEPENDS *.h)
file(GLOB library_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS library_sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}
    COMMAND ${Python_EXECUTABLE} ${linker} ${guest} ${source} ${name} -Wall -Wextra -Werror
    DEPENDS ${source} ${library_headers} ${guest}/include/farside_alloc.h
            ${guest}/lib/alloc_start.c ${linker})
  list(APPEND libraries ${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()
add_custom_target(allocation-libraries ALL DEPENDS ${libraries})

install(FILES ${libraries} DESTINATION ${BUILT}/libraries)
