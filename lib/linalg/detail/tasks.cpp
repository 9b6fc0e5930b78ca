#include "linalg/detail/tasks.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace basin::detail {

// Isolation keeps a waiting thread from starting unrelated work while its caller holds a lock. The context of its own
// keeps an outer cancellation from silently leaving part of a result uncomputed.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner(), context);
  });
}

}  // namespace basin::detail
