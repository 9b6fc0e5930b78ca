# Compiler settings, and the one function that declares a layer.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(BASIN_CCACHE ccache)
  if(BASIN_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${BASIN_CCACHE})
  endif()
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2 -DNDEBUG)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Directed rounding is only meaningful if the compiler neither fuses nor reorders operations.
add_compile_options(-frounding-math -ffp-contract=off -fno-fast-math -Wall -Wextra -Wshadow)
if(BASIN_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# Declares the library basin_NAME from a list of sources. The remaining arguments go to target_link_libraries.
function(basin_library name sources)
  add_library(basin_${name} STATIC ${sources})
  target_compile_features(basin_${name} PUBLIC cxx_std_20)
  target_include_directories(basin_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>
                                                  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Users of an installed basin do not need the libraries that are only headers.
  list(TRANSFORM ARGN REPLACE "^(Boost|Eigen3|nlohmann_json)::.*" "$<BUILD_INTERFACE:\\0>")
  target_link_libraries(basin_${name} PRIVATE fmt::fmt ${ARGN})
  add_library(basin::${name} ALIAS basin_${name})
  set_target_properties(basin_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY BASIN_LIBRARIES basin_${name})
endfunction()

# The same, from every source in and below FOLDER.
function(basin_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  basin_library(${name} "${sources}" ${ARGN})
endfunction()
