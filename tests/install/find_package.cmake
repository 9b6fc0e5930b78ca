# Installs BUILD into SCRATCH, then builds and runs the C++ example against that copy, and runs the installed program.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE code)
  if(NOT code EQUAL 0)
    message(FATAL_ERROR "${ARGN}\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
set(prefix ${SCRATCH}/prefix)
set(examples ${prefix}/share/doc/basin/examples)
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix})
run(${prefix}/bin/basin prove ${examples}/phase-retrieval/basin.claim)
run(${CMAKE_COMMAND} -S ${examples}/cpp -B ${SCRATCH}/example -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${SCRATCH}/example)
run(${SCRATCH}/example/step_sizes)
file(REMOVE_RECURSE ${SCRATCH})
