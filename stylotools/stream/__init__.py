"""Records in and out: readers, rejects, atomic output, model folders and the ordered parallel map."""
