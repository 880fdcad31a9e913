// A bitonic sorting network in registers, with one template instance for each comparison.
template <int First, int Distance, int Count, bool Rising>
__device__ void Compare(KEY* keys) {
    if constexpr (Count > 0) {
        const KEY a = keys[First], b = keys[First + Distance];
        const bool keep = (a < b) == Rising;
        keys[First] = keep ? a : b;
        keys[First + Distance] = keep ? b : a;
        Compare<First + 1, Distance, Count - 1, Rising>(keys);
    }
}

template <int First, int Size, bool Rising>
__device__ void Merge(KEY* keys) {
    if constexpr (Size > 1) {
        Compare<First, Size / 2, Size / 2, Rising>(keys);
        Merge<First, Size / 2, Rising>(keys);
        Merge<First + Size / 2, Size / 2, Rising>(keys);
    }
}

template <int First, int Size, bool Rising>
__device__ void Sort(KEY* keys) {
    if constexpr (Size > 1) {
        Sort<First, Size / 2, true>(keys);
        Sort<First + Size / 2, Size / 2, false>(keys);
        Merge<First, Size, Rising>(keys);
    }
}

extern "C" __global__ void __launch_bounds__(64) sort(KEY* data) {
    KEY* row = data + size_t(blockIdx.x * 64 + threadIdx.x) * ITEMS;
    KEY keys[ITEMS];
    for (int i = 0; i < ITEMS; ++i) keys[i] = row[i];
    Sort<0, ITEMS, true>(keys);
    for (int i = 0; i < ITEMS; ++i) row[i] = keys[i];
}
