// Symbolic differentiation by expression templates: the type grows with each order.
template <int Value>
struct Constant {
    __device__ static REAL At(REAL) { return Value; }
    using Slope = Constant<0>;
};
struct Variable {
    __device__ static REAL At(REAL x) { return x; }
    using Slope = Constant<1>;
};
template <class A, class B>
struct Sum {
    __device__ static REAL At(REAL x) { return A::At(x) + B::At(x); }
};
template <class A, class B>
struct Product {
    __device__ static REAL At(REAL x) { return A::At(x) * B::At(x); }
};
template <class A>
struct Exp {
    __device__ static REAL At(REAL x) { return exp(A::At(x)); }
};

template <class Leaf>
struct Derive {
    using Type = typename Leaf::Slope;
};
template <class Expression>
using D = typename Derive<Expression>::Type;
template <class A, class B>
struct Derive<Sum<A, B>> {
    using Type = Sum<D<A>, D<B>>;
};
template <class A, class B>
struct Derive<Product<A, B>> {
    using Type = Sum<Product<D<A>, B>, Product<A, D<B>>>;
};
template <class A>
struct Derive<Exp<A>> {
    using Type = Product<Exp<A>, D<A>>;
};

template <class Expression, int Order>
__device__ void Store(REAL x, REAL* out) {
    *out = Expression::At(x);
    if constexpr (Order > 0) Store<D<Expression>, Order - 1>(x, out + 1);
}

extern "C" __global__ void derivatives(const REAL* x, REAL* out) {
    using Square = Product<Variable, Variable>;
    using Wavelet = Product<Sum<Constant<1>, Square>, Exp<Product<Constant<-1>, Square>>>;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    Store<Wavelet, ORDER>(x[i], out + size_t(i) * (ORDER + 1));
}
