# Fails if an object built for a wide instruction set has code that another object could end up running:
# a shared function outside its own Eigen namespace, or an initialiser that runs at start-up.
foreach(name avx2 avx512)
  set(object ${OBJECTS})
  list(FILTER object INCLUDE REGEX "kernels/${name}\\.cpp")
  execute_process(COMMAND ${NM} ${object} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " [TW] [^\n]+|_GLOBAL__sub_I[^\n]*" shared "${listing}")
  # The last holds only two calls, and no vector instruction.
  list(FILTER shared EXCLUDE REGEX "basin_eigen_${name}|__clang_call_terminate")
  if(shared)
    message(FATAL_ERROR "${name} code could reach an older processor through: ${shared}")
  endif()
endforeach()
