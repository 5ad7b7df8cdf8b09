# Driven by `pip install`, which supplies Spike, the JSON library and the guest compiler.
cmake_minimum_required(VERSION 3.25)
project(farside VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES CXX)

option(FARSIDE_TESTS "Build the unit tests and the libraries that other tests load" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Packing two fields into one vector load stalls the host whenever they have just been stored.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -fno-tree-slp-vectorize")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# Everything built lands here, inside the Python package. sst-configs/farside/paths.py names it too.
set(BUILT farside/built)

find_package(Python REQUIRED COMPONENTS Interpreter)

# The folder of an installed Python package, found without importing it.
function(find_python_package variable name)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "import importlib.util as u; print(*u.find_spec('${name}').submodule_search_locations)"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

include(cmake/spike.cmake)
find_python_package(JSON_PACKAGE nlohmann_json)

# Both engines load this one library, so they run the very same machine code.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS isa/*.cc network/*.cc components/*.cc)
list(FILTER model_sources EXCLUDE REGEX "/components/(sst|embedded)/[^/]*$")
add_library(farside-models SHARED ${model_sources})
target_include_directories(farside-models PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(farside-models SYSTEM PUBLIC ${JSON_PACKAGE}/include)
target_compile_options(farside-models PRIVATE -fno-semantic-interposition -fno-plt
                                              -ftls-model=initial-exec)
target_link_options(farside-models PRIVATE -Wl,-Bsymbolic)
target_link_libraries(farside-models PRIVATE spike)
compile_against_spike(isa/hart.cc)
compile_against_spike(isa/multiply_add.cc)
compile_against_spike(isa/unit_status.cc)
include(cmake/vdso.cmake)
set_source_files_properties(components/node/result_folder.cc PROPERTIES
                            COMPILE_DEFINITIONS FARSIDE_VERSION="${PROJECT_VERSION}")

file(GLOB engine_sources CONFIGURE_DEPENDS components/embedded/*.cc)
add_executable(farside-engine ${engine_sources})
target_link_libraries(farside-engine PRIVATE farside-models)

add_custom_command(OUTPUT catalogue.json COMMAND farside-engine describe > catalogue.json
                   DEPENDS farside-engine farside-models)
add_custom_target(catalogue ALL DEPENDS catalogue.json)

install(TARGETS farside-models farside-engine DESTINATION ${BUILT})
install(FILES ${PROJECT_BINARY_DIR}/catalogue.json DESTINATION ${BUILT})

include(cmake/notices.cmake)
include(cmake/sst.cmake)
add_subdirectory(workloads)
add_subdirectory(workloads/alloc)
if(FARSIDE_TESTS)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
