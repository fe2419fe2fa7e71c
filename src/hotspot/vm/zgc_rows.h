/* ZGC's rows of the layout. The rest depend on its kind, and are in zgc_heap.c. */
ROW(z_heap, Z, "ZCollectedHeap::_heap")
