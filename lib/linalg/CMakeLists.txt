basin_layer(linalg . PUBLIC basin_number PRIVATE Eigen3::Eigen TBB::tbb)
