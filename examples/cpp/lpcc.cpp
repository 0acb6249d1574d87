// The lpcc profile as a candidate. examples/README.md has the commands that build and judge it.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "svspec.hpp"

using svspec::Array, svspec::Integer, svspec::require;
using Reals = std::vector<double>;
using std::size_t;

constexpr double pi = 3.14159265358979323846;
constexpr size_t cepstra_a_frame = 12;
constexpr Integer analysis_order = 10;

void require_finite(const Reals& values) {
    for (double value : values) require(std::isfinite(value), "a value is NaN or infinite");
}

// Multiply element n by weight(n).
template <class Weight> Reals weighted(Reals values, size_t length, Weight weight) {
    require(values.size() == length, "the input is not as long as its window");
    require_finite(values);
    for (size_t n = 0; n < length; ++n) values[n] *= weight(n);
    return values;
}

// A second-order section in transposed direct form II, from rest.
Reals biquad(Reals signal, double b0, double b1, double b2, double a1, double a2) {
    require_finite(signal);
    double first = 0, second = 0;
    for (double& sample : signal) {
        const double x = sample, y = b0 * x + first;
        first = b1 * x + a1 * y + second;
        second = b2 * x + a2 * y;
        sample = y;
    }
    return signal;
}

Reals high_pass_140_hz(const Reals& samples) {
    const double gain = 1899.0 / 4096;
    return biquad(samples, gain, -2 * gain, gain, 7807.0 / 4096, -3733.0 / 4096);
}

Reals high_pass_dc(const Reals& samples) { return biquad(samples, 0.5, -0.5, 0, 127.0 / 128, 0); }

Reals lp_window_asymmetric(const Reals& segment) {
    return weighted(segment, 240, [](size_t n) {
        return n < 200 ? 0.54 - 0.46 * std::cos(2 * pi * n / 399)
                       : std::cos(2 * pi * (n - 200) / 159);
    });
}

Reals lp_window_hamming(const Reals& segment) {
    return weighted(segment, 180, [](size_t n) {
        return 0.54 - 0.46 * std::cos(2 * pi * n / 179);
    });
}

Reals autocorrelation(const Reals& s, Integer order) {
    require(order >= 0, "the order is negative");
    require_finite(s);
    Reals r(order + 1);
    for (size_t k = 0; k < std::min(r.size(), s.size()); ++k)
        r[k] = std::inner_product(s.begin() + k, s.end(), s.begin(), 0.0);
    return r;
}

Reals lag_window_g729(const Reals& r) {
    return weighted(r, 11, [](size_t k) {
        return k == 0 ? 1.0001 : std::exp(-0.5 * std::pow(2 * pi * 60 * k / 8000, 2));
    });
}

Reals lag_window_g7231(const Reals& r) {
    static const double binomial[] = {32749, 32695, 32604, 32477, 32315,
                                      32118, 31887, 31622, 31324, 30995};
    return weighted(r, 11, [](size_t k) { return k ? binomial[k - 1] / 32768 : 1025.0 / 1024; });
}

// Here and below a[n - 1] holds a(n).
std::pair<Reals, double> levinson_durbin(const Reals& r) {
    require_finite(r);
    require(r.size() >= 2 && r[0] >= 0, "r(0) and r(1) are needed, and r(0) is an energy");
    Reals a(r.size() - 1);
    double error = r[0];
    for (size_t i = 1; i < r.size(); ++i) {
        double q = r[i];
        for (size_t j = 1; j < i; ++j) q -= a[j - 1] * r[i - j];
        if (std::abs(q) >= error) break;
        const double k = q / error;
        const Reals old = a;
        for (size_t j = 1; j < i; ++j) a[j - 1] -= k * old[i - j - 1];
        a[i - 1] = k;
        error *= 1 - k * k;
    }
    return {a, error};
}

// A(z) is the impulse response of two cascades of second-order sections, averaged.
Reals lsf_to_lpc(const Reals& lsf) {
    require(!lsf.empty() && lsf.size() % 2 == 0, "the number of frequencies must be even");
    Reals cascades[] = {{1, 1}, {1, -1}};
    for (Reals& response : cascades) response.resize(lsf.size() + 1);
    for (size_t i = 0; i < lsf.size(); ++i) {
        require(lsf[i] > (i ? lsf[i - 1] : 0) && lsf[i] < pi, "frequencies must rise from 0 to pi");
        cascades[i % 2] = biquad(cascades[i % 2], 1, -2 * std::cos(lsf[i]), 1, 0, 0);
    }
    Reals a(lsf.size());
    for (size_t n = 1; n <= a.size(); ++n) a[n - 1] = -(cascades[0][n] + cascades[1][n]) / 2;
    return a;
}

Reals lpc_to_cepstrum(Reals a) {
    require_finite(a);
    a.resize(cepstra_a_frame);
    Reals c = a;
    for (size_t n = 1; n <= cepstra_a_frame; ++n)
        for (size_t m = 1; m < n; ++m) c[n - 1] += m * c[m - 1] * a[n - m - 1] / n;
    return c;
}

Array<double> residual_cepstra(const Array<double>& excitation, const Reals& window,
                               Integer start) {
    const Reals& u = excitation.data;
    const size_t frames = excitation.shape[0], hop = excitation.shape[1];
    require(hop > 0 && !window.empty(), "a frame or the window is empty");
    require_finite(u);
    require_finite(window);
    Array<double> cepstra({frames, cepstra_a_frame});
    for (size_t m = 0; m < frames; ++m) {
        const Reals segment = weighted(window, window.size(), [&](size_t n) {
            const Integer place = Integer(hop * m + n) + start;
            return place >= 0 && place < Integer(u.size()) ? u[place] : 0.0;
        });
        const Reals a = levinson_durbin(autocorrelation(segment, analysis_order)).first;
        const Reals c = lpc_to_cepstrum(a);
        std::copy(c.begin(), c.end(), &cepstra(m, 0));
    }
    return cepstra;
}

Array<double> combined_cepstra(const Array<double>& predictors, const Array<double>& excitation,
                               const Reals& window, Integer start) {
    const size_t frames = predictors.shape[0], order = predictors.shape[1];
    require(frames == excitation.shape[0], "each frame needs one predictor");
    Array<double> features = residual_cepstra(excitation, window, start);
    for (size_t m = 0; m < frames; ++m) {
        const auto row = predictors.data.begin() + m * order;
        const Reals vocal_tract = lpc_to_cepstrum(Reals(row, row + order));
        for (size_t n = 0; n < cepstra_a_frame; ++n) features(m, n) += vocal_tract[n];
    }
    return features;
}

int main() {
    svspec::Server server("cpp-lpcc", "1", "float64");
    server.offer("high_pass_140_hz", high_pass_140_hz, "samples", "filtered");
    server.offer("high_pass_dc", high_pass_dc, "samples", "filtered");
    server.offer("lp_window_asymmetric", lp_window_asymmetric, "segment", "windowed");
    server.offer("lp_window_hamming", lp_window_hamming, "segment", "windowed");
    server.offer("autocorrelation", autocorrelation, "windowed order", "autocorrelation");
    server.offer("lag_window_g729", lag_window_g729, "autocorrelation", "weighted");
    server.offer("lag_window_g7231", lag_window_g7231, "autocorrelation", "weighted");
    server.offer("levinson_durbin", levinson_durbin, "autocorrelation", "predictor error");
    server.offer("lsf_to_lpc", lsf_to_lpc, "lsf", "predictor");
    server.offer("lpc_to_cepstrum", lpc_to_cepstrum, "predictor", "cepstrum");
    server.offer("residual_cepstra", residual_cepstra, "excitation window start", "cepstra");
    server.offer("combined_cepstra", combined_cepstra, "predictors excitation window start",
                 "features");
    server.run();
}
