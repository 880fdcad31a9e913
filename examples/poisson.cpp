// Solves -laplace(u) = f on the unit cube, with u = 0 on its faces, by the fused conjugate gradient.
//
//     poisson [POINTS_A_SIDE]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <olc/buffer.hpp>
#include <olc/entrywise.hpp>
#include <olc/fused_cg.hpp>
#include <olc/reduce.hpp>
#include <olc/source.hpp>

namespace {

namespace ops = olc::ops;
using Field = olc::Buffer<double>;

constexpr std::size_t kDirections = 10;  // how many are kept before they are added to u
constexpr int kMaxIterations = 5000;
constexpr double kTolerance = 1e-10;

constexpr const char* kLaplacian = R"(
extern "C" __global__ void laplacian(double* out, const double* u, long long n) {
    const long long at = blockIdx.x * (long long)blockDim.x + threadIdx.x;
    if (at >= n * n * n) return;
    double sum = 6 * u[at];
    for (long long axis = 0, step = 1; axis < 3; ++axis, step *= n) {
        const long long position = at / step % n;
        if (position > 0) sum -= u[at - step];
        if (position < n - 1) sum -= u[at + step];
    }
    out[at] = sum * (n + 1) * (n + 1);
})";

/// A smooth function that is zero on the faces, at the inner points of the grid.
std::vector<double> KnownSolution(long long n) {
    std::vector<double> u;
    for (long long at = 0; at < n * n * n; ++at) {
        const auto coordinate = [&](long long step) { return double(at / step % n + 1) / double(n + 1); };
        const double x = coordinate(1), y = coordinate(n), z = coordinate(n * n);
        u.push_back(64 * x * (1 - x) * y * (1 - y) * z * (1 - z) * std::exp(x * y - z));
    }
    return u;
}

ops::View View(Field& field) { return ops::Vector(field.Data(), field.Size()); }

/// Returns u, and leaves the residual in `r`, which holds f at first.
Field Solve(const olc::Handle& handle, const olc::KernelInvoke& laplacian, long long n, Field& r) {
    const std::size_t size = r.Size();
    Field u(handle, size, olc::MemoryKind::Zeroed), w(handle, size), alphas(handle, kDirections);
    // With several ranks, a point's weight is one over the number of ranks that share it.
    Field weights(handle, size);
    weights.Fill(1);
    Field directions(handle, kDirections * size, olc::MemoryKind::Zeroed);
    std::vector<double*> p;
    for (std::size_t slot = 0; slot < kDirections; ++slot) p.push_back(directions.Data() + slot * size);
    const olc::Buffer<double*> p_on_device(handle, p);

    const double first = ops::Dot(handle, View(r), View(r));
    double squared = first, beta = 0;
    for (int iteration = 0;; ++iteration) {
        const std::size_t slot = iteration % kDirections, previous = (slot + kDirections - 1) % kDirections;
        ops::cg::UpdateP(handle, p[slot], r.Data(), p[previous], beta, size);
        laplacian(w, p[slot], n);
        const double alpha = squared / ops::Dot(handle, ops::Vector(p[slot], size), View(w));
        const double next =
            ops::cg::Part2(handle, r.Data(), weights.Data(), w.Data(), alpha, alphas.Data(), slot, size);
        beta = next / squared;
        squared = next;

        const double residual = std::sqrt(squared / first);
        const bool done = residual < kTolerance || iteration + 1 == kMaxIterations;
        if (done || slot + 1 == kDirections) {
            ops::cg::UpdateX(handle, u.Data(), p_on_device.Data(), alphas.Data(), slot + 1, size);
            std::printf("iteration %4d   residual %.3e\n", iteration + 1, residual);
        }
        if (done) return u;
    }
}

}  // namespace

int main(int argc, char** argv) try {
    char* end = nullptr;
    const long long n = argc > 1 ? std::strtoll(argv[1], &end, 10) : 64;
    if (argc > 2 || (end && *end != '\0') || n < 1 || n > 1000) {
        std::fprintf(stderr, "usage: poisson [POINTS_A_SIDE], from 1 to 1000\n");
        return 2;
    }
    const olc::Handle handle;
    olc::RegisterSource("laplacian.hip", kLaplacian);
    Field known(handle, KnownSolution(n)), f(handle, known.Size());
    const auto laplacian = handle.LoadKernel("laplacian.hip", "laplacian").ForElements(known.Size());
    laplacian(f, known, n);

    Field u = Solve(handle, laplacian, n, f);

    const auto distance = ops::Operator::Expression("abs(x - y)");
    ops::Apply(handle, distance, View(u), View(known), View(u));
    const double error = ops::Reduce(handle, ops::Reduction::Max, View(u));
    std::printf("largest error %.3e\n", error);
    return error < 1e-7 ? 0 : 1;
} catch (const olc::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
