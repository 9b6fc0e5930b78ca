find_package(Catch2 REQUIRED CONFIG)

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  add_library(basin_test_main INTERFACE)
  target_link_libraries(basin_test_main INTERFACE Catch2::Catch2WithMain)
else()
  add_library(basin_test_main STATIC support/main.cpp)
  target_link_libraries(basin_test_main PUBLIC Catch2::Catch2)
  target_compile_options(basin_test_main PRIVATE -O0)
endif()

# Declares the program test_FOLDER from the sources in FOLDER, linked to the remaining arguments.
function(basin_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${folder} PRIVATE basin_test_main fmt::fmt ${ARGN})
  # Only the number tests depend on what the optimiser does; the rest compile faster without it.
  if(NOT folder STREQUAL "number")
    target_compile_options(test_${folder} PRIVATE -O0)
  endif()
  add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

basin_tests(number basin_number)
basin_tests(linalg basin_linalg TBB::tbb)
foreach(set avx2 baseline)
  add_test(NAME linalg_${set} COMMAND test_linalg)
  set_tests_properties(linalg_${set} PROPERTIES ENVIRONMENT BASIN_SIMD=${set})
endforeach()
add_test(NAME linalg_kernel_symbols
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:basin_linalg>"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/linalg/kernel_symbols.cmake)
basin_tests(expr basin_expr)
basin_tests(clarke basin_clarke)
basin_tests(language basin_language)
basin_tests(kernel basin_kernel basin_language)
basin_tests(search basin_search basin_language TBB::tbb)
basin_tests(differential basin_search basin_language TBB::tbb)
find_program(Z3_PROGRAM z3)
if(Z3_PROGRAM)
  set_tests_properties(differential PROPERTIES ENVIRONMENT BASIN_Z3=${Z3_PROGRAM})
endif()
basin_tests(checks basin_checks)
basin_tests(verify basin_verify)
add_test(NAME verify_has_no_search
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DPROGRAM=$<TARGET_FILE:test_verify>
                 -DSEARCH=$<TARGET_FILE:basin_search> -P ${CMAKE_CURRENT_SOURCE_DIR}/verify/no_search.cmake)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/cpp example)
add_test(NAME example COMMAND step_sizes)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "1/4: proved.*1/2: proved.*0.51: refuted")

# Each cli/test_NAME.py runs the program from outside. Without Python they are listed as not run.
find_package(Python3 3.11 COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  string(REPLACE test_ cli_ name ${module})
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT BASIN_PROGRAM=$<TARGET_FILE:basin>)
  if(NOT Python3_FOUND)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

if(BASIN_INSTALL)
  add_test(NAME install
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/installed
                   -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/find_package.cmake)
endif()

if(BASIN_BUILD_PYTHON)
  set(site ${PROJECT_BINARY_DIR}/python)
  add_test(NAME python_install
           COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${site})
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -rs -p no:cacheprovider tests/python
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python_install PROPERTIES FIXTURES_SETUP python_package)
  set_tests_properties(python PROPERTIES FIXTURES_REQUIRED python_package ENVIRONMENT PYTHONPATH=${site})
endif()
