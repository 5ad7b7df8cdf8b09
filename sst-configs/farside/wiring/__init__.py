"""Creating a cluster's SST components. These modules run only inside `sst`."""
