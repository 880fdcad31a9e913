// A radix-2 transform in registers, unrolled by template recursion.
struct Complex {
    REAL re, im;
};

__device__ constexpr double Series(double x, double term, int n) {
    return n > 30 ? 0 : term + Series(x, -term * x * x / ((n + 1) * (n + 2)), n + 2);
}

template <int Size, int Index>
__device__ void Butterflies(Complex* out) {
    if constexpr (Index < Size / 2) {
        constexpr double angle = -6.283185307179586 * Index / Size;
        constexpr REAL c = Series(angle, 1, 0), s = Series(angle, angle, 1);
        const Complex even = out[Index], odd = out[Index + Size / 2];
        const Complex turned{odd.re * c - odd.im * s, odd.re * s + odd.im * c};
        out[Index] = {even.re + turned.re, even.im + turned.im};
        out[Index + Size / 2] = {even.re - turned.re, even.im - turned.im};
        Butterflies<Size, Index + 1>(out);
    }
}

template <int Size, int Stride>
__device__ void Transform(const Complex* in, Complex* out) {
    if constexpr (Size == 1) {
        *out = *in;
    } else {
        Transform<Size / 2, Stride * 2>(in, out);
        Transform<Size / 2, Stride * 2>(in + Stride, out + Size / 2);
        Butterflies<Size, 0>(out);
    }
}

extern "C" __global__ void __launch_bounds__(64) fft(Complex* data) {
    Complex* row = data + size_t(blockIdx.x * 64 + threadIdx.x) * POINTS;
    Complex result[POINTS];
    Transform<POINTS, 1>(row, result);
    for (int i = 0; i < POINTS; ++i) row[i] = result[i];
}
