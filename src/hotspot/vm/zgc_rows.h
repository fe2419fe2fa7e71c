/* ZGC's rows of the VMStructs entries. The rest depend on its kind, and are in zgc_heap.c. */
ROW(z_heap, Z, "ZCollectedHeap::_heap")
