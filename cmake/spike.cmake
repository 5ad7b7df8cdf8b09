# Spike as the target `spike`: the installation at SPIKE_ROOT, or else the pinned wheel.
if(DEFINED ENV{SPIKE_ROOT})
  set(SPIKE_ROOT $ENV{SPIKE_ROOT})
  set(SPIKE_VERSION "SPIKE_ROOT")
else()
  find_python_package(spike_package riscv)
  set(SPIKE_ROOT ${spike_package}/data)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import importlib.metadata as m; print(m.version('spike'))"
    OUTPUT_VARIABLE SPIKE_VERSION OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

set(spike_original ${SPIKE_ROOT}/lib/libriscv.so)
if(NOT EXISTS ${spike_original})
  message(FATAL_ERROR "${spike_original} does not exist; point SPIKE_ROOT at Spike's install "
                      "prefix, or unset it to use the wheel")
endif()

# Farside ships its own copy, which is a twentieth of the size without debug sections.
set(spike_library ${PROJECT_BINARY_DIR}/libriscv.so)
if(${spike_original} IS_NEWER_THAN ${spike_library} OR NOT SPIKE_COPIED STREQUAL SPIKE_ROOT)
  execute_process(COMMAND ${CMAKE_STRIP} --strip-debug -o ${spike_library} ${spike_original}
                  COMMAND_ERROR_IS_FATAL ANY)
  set(SPIKE_COPIED ${SPIKE_ROOT} CACHE INTERNAL "")
endif()
install(FILES ${spike_library} DESTINATION ${BUILT})

add_library(spike SHARED IMPORTED)
set_target_properties(spike PROPERTIES IMPORTED_LOCATION ${spike_library} IMPORTED_NO_SONAME ON)

# The wheel uses libstdc++'s old std::string. With the other ABI, code links and reads wrong offsets.
file(STRINGS ${spike_library} spike_new_abi REGEX "disassembleB5cxx11" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${spike_new_abi}" "" spike_new_abi)

function(compile_against_spike source)
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS
      "_GLIBCXX_USE_CXX11_ABI=${spike_new_abi};FARSIDE_SPIKE_VERSION=\"${SPIKE_VERSION}\""
    COMPILE_OPTIONS "-fno-access-control;-isystem${SPIKE_ROOT}/include")
endfunction()
