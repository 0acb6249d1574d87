// ES 202 050 once more, written from the operation table and sharing no code with the reference.
// With -Dreal=float -fsingle-precision-constant every step rounds as a float32 candidate's does.
#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

using namespace std;
using Real = REAL;
using Signal = vector<Real>;

static const Real PI = acos(Real(-1)), FLOOR = exp(Real(-10));

static Real at(const Signal& signal, int n) { return n < 0 ? 0 : signal[n]; }
static Real hann(int n, int length) { return 0.5 - 0.5 * cos(2 * PI * (n + 0.5) / length); }

static void fft(vector<complex<Real>>& x) {
    int half = x.size() / 2;
    if (!half) return;
    vector<complex<Real>> even(half), odd(half);
    for (int n = 0; n < half; n++) even[n] = x[2 * n], odd[n] = x[2 * n + 1];
    fft(even), fft(odd);
    for (int k = 0; k < half; k++) {
        complex<Real> turned = polar(Real(1), -PI * k / half) * odd[k];
        x[k] = even[k] + turned, x[k + half] = even[k] - turned;
    }
}

static Signal power(const Signal& windowed) {
    vector<complex<Real>> x(windowed.begin(), windowed.end());
    x.resize(256);
    fft(x);
    Signal result(129);
    for (int i = 0; i <= 128; i++) result[i] = norm(x[i]);
    return result;
}

// U_k(i)
static Signal band(int k) {
    static const int centre[] = {-1, 0,  1,  2,  3,  4,  5,  7,  8,  10, 12, 14, 16, 18,
                                 20, 23, 26, 29, 32, 36, 39, 44, 48, 53, 58, 64, 65};
    int low = centre[k], mid = centre[k + 1], high = centre[k + 2];
    Signal weights(65);
    for (int i = low + 1; i < high; i++)
        weights[i] = (i < mid ? Real(i - low) / (mid - low) : Real(high - i) / (high - mid)) * 2 / (high - low);
    return weights;
}

static Real dot(const Signal& a, const Signal& b) {
    Real sum = 0;
    for (size_t i = 0; i < a.size(); i++) sum += a[i] * b[i];
    return sum;
}

struct Detector {
    Real near, far, factor, level = 0;
    bool fires(Real v, bool starting) {
        if (starting) level = max(level, v);
        if (near * level < v && v < 1.5 * level) level = 0.8 * level + 0.2 * v;
        if (v <= far * level) level = 0.97 * level + 0.03 * v;
        return v > factor * level;
    }
};

// The first stage fills clean_sums and fired, and the second reads clean_sums.
static Signal wiener(const Signal& u, bool first, Signal& clean_sums, vector<int>& fired) {
    Signal out, last(65), clean(65), noise(65, FLOOR), H(65), G(25), hertz(27), bins(65), ones(65, 1);
    for (int i = 0; i < 65; i++) bins[i] = 62.5 * i;
    for (int k = 1; k < 24; k++) hertz[k + 1] = dot(bins, band(k));
    hertz[25] = hertz[26] = 4000;
    Real level = 0, low_snr = 0, alpha = 0.8, last_low = 0, mean = 0;
    int run = 0, hang = 0;
    bool calm = true;
    Detector whole{0.75, 0.5, 1.65}, low{0.75, 0.5, 3.25}, spread{0.85, 0.25, 1.65};

    for (int t = 1, start = 0; start + 240 <= (int)u.size(); t++, start += 80) {
        Signal frame(200), block(&u[start], &u[start + 80]);
        for (int n = 0; n < 200; n++) frame[n] = at(u, start - 20 + n) * hann(n, 200);
        Signal X = power(frame);

        Real e = 0.5 + 16 * log2(1 + dot(block, block) / 64);
        if (t < 10) level += (e - level) / t;
        else if (e - level < 20) level += (e < level ? 0.03 : 0.01) * (e - level);
        level = max<Real>(level, 80);
        bool speech = t >= 5 && e - level > 15;
        if (speech) run++;
        else {
            if (run > 4) hang = 15;
            run = 0;
            if (hang > 0) speech = true, hang--;
        }

        for (int i = 0; i < 65; i++) {
            Real P = i < 64 ? (X[2 * i] + X[2 * i + 1]) / 2 : X[128], Q = (P + last[i]) / 2;
            Real &N = noise[i], V = N * N;
            if (first && !speech) N += (sqrt(Q) - N) / min(t, 100);
            if (!first && t <= 10) N = sqrt(V + (Q - V) / t);
            if (!first && t > 10) N = sqrt(V * (0.9 + 0.1 * Q / (Q + V) * (1 + 1 / (1 + 0.1 * Q / V))));
            N = max(N, FLOOR);
            Real a = sqrt(Q) / N, prior = 0.98 * clean[i] / N + 0.02 * max<Real>(a - 1, 0);
            Real ratio = max<Real>(a * prior / (1 + prior), 0.079432823);
            H[i] = ratio / (1 + ratio), clean[i] = H[i] * sqrt(P), last[i] = P;
        }
        for (int k = 0; k < 25; k++) G[k] = dot(band(k), H);

        if (first) {
            clean_sums.push_back(dot(clean, ones));
            Signal kept(&H[0], &H[64]);
            Real sum = dot(G, ones), v = sum * sum - 3, now = (G[1] + G[2] + G[3]) / 3;
            Real average = dot(kept, ones) / 64, variance = dot(kept, kept) / 64 - average * average;
            mean = 1.1 * ((t - 1) * mean + v) / t;
            calm = calm && t < 15 && v / mean <= 2.5;
            fired.push_back(whole.fires(v, calm) | low.fires(0.75 * now + 0.25 * last_low, t < 15) |
                            spread.fires(variance, t < 15) | (run > 4));
            last_low = now;
        } else {
            Real sum = dot(noise, ones), *E = &clean_sums[t - 1];
            Real s = 20 * log10(max<Real>(E[0] * E[1] * E[2] / (sum * sum * sum), 1e-5)) / 3;
            if (t < 10) low_snr += (s - low_snr) / t;
            else if (s - low_snr < 10) low_snr += (s < low_snr ? 0.05 : 0.01) * (s - low_snr);
            if (E[2] > 100) alpha = s < low_snr + 3.5 ? min<Real>(alpha + 0.15, 0.8) : max<Real>(alpha - 0.3, 0.1);
            for (Real& gain : G) gain = alpha * gain + 1 - alpha;
        }

        out.resize(start + 80);
        for (int m = -8; m <= 8; m++) {
            Real tap = 0;
            for (int k = 0; k < 25; k++)
                tap += G[k] * cos(2 * PI * m * hertz[k + 1] / 8000) * (hertz[k + 2] - hertz[k]) / 8000;
            for (int n = start; n < start + 80; n++) out[n] += hann(m + 8, 17) * tap * at(u, n - m);
        }
    }
    return out;
}

static Signal process_waveform(Signal s) {
    if (dot(s, s) < 100) return s;
    auto inside = [](int n) { return clamp(n, 0, 199); };
    vector<long long> S(200);
    for (int n = 0; n < 200; n++)
        for (int j = n - 4; j <= n + 4; j++) {
            int i = inside(j);
            S[n] += floor(abs(s[i] * s[i] - s[inside(i - 1)] * s[inside(i + 1)]) / 4 + 0.5);
        }
    auto highest = [&](int far, int near) {
        int best = far;
        for (int n = far; n != near;)
            if (n += far < near ? 1 : -1; S[n] > S[best]) best = n;
        return best;
    };
    vector<int> peaks{highest(0, 199)};
    bool any = S[peaks[0]] > 0;
    while (peaks.back() + 25 < 200) peaks.push_back(highest(inside(peaks.back() + 79), peaks.back() + 25));
    while (peaks[0] - 25 > 0) peaks.insert(peaks.begin(), highest(inside(peaks[0] - 79), peaks[0] - 25));
    Signal v(200, 0.4);
    for (int j = 0, period = 0; any && j < (int)peaks.size(); j++) {
        if (j + 1 < (int)peaks.size()) period = peaks[j + 1] - peaks[j];
        for (int n = max(peaks[j] - 4, 0); n < min(peaks[j] - 4 + (4 * period + 4) / 5, 200); n++) v[n] = 0.6;
    }
    for (int n = 0; n < 200; n++) s[n] *= v[n] + v[inside(n + 1)];
    return s;
}

static Signal cepstrum(const Signal& s, Real before) {
    static const int q[] = {2,  4,  6,  8,  11, 13, 16, 19, 22, 26,  30,  34, 38,
                            43, 48, 54, 60, 66, 73, 81, 89, 97, 107, 117, 128};
    Signal frame(200), row(14);
    for (int n = 0; n < 200; n++)
        frame[n] = (s[n] - 0.9 * (n ? s[n - 1] : before)) * (0.54 - 0.46 * cos(2 * PI * (n + 0.5) / 200));
    Signal X = power(frame);
    for (int k = 1; k <= 23; k++) {
        Real sum = 0;
        for (int i = q[k - 1]; i <= q[k]; i++) sum += X[i] * (i - q[k - 1] + 1) / (q[k] - q[k - 1] + 1);
        for (int i = q[k] + 1; i <= q[k + 1]; i++) sum += X[i] * (1 - Real(i - q[k]) / (q[k + 1] - q[k] + 1));
        for (int j = 0; j <= 12; j++) row[(j + 12) % 13] += log(max(sum, exp(Real(-10)))) * cos(PI * j * (k - 0.5) / 23);
    }
    row[13] = log(max(dot(s, s), exp(Real(-50))));
    return row;
}

// Take B ≥ 7 whole blocks, the first of them not all zeros, and fill B − 6 rows and flags.
extern "C" void es202050(const double* samples, int blocks, int equalize, double* features, double* speech) {
    static const Real flat[] = {-6.618909, 0.198269,  -0.740308, 0.055132, -0.227086, 0.144280,
                                -0.112451, -0.146940, -0.327466, 0.134571, 0.027884,  -0.114905};
    Signal clean_sums, bias(12);
    vector<int> fired;
    Signal y = wiener(Signal(samples, samples + 80 * blocks), true, clean_sums, fired);
    y = wiener(y, false, clean_sums, fired);
    Signal z(y.size());
    for (int n = 0; n < (int)y.size(); n++) z[n] = y[n] - at(y, n - 1) + Real(1023) / 1024 * at(z, n - 1);

    int count = blocks - 6, long_timer = 0, short_timer = 0, reload = 23;
    for (int f = 0; f < count; f++) {
        Signal row = cepstrum(process_waveform(Signal(&z[80 * f], &z[80 * f + 200])), at(z, 80 * f - 1));
        Real step = Real(9) / 1024 * clamp<Real>(row[13] - Real(211) / 64, 0, 1);
        for (int j = 0; equalize && j < 12; j++) row[j] -= bias[j], bias[j] += step * (row[j] - flat[j]);
        copy(row.begin(), row.end(), features + 14 * f);

        int longest = 0;
        for (int ahead = f, run = 0; ahead < f + 7; ahead++) {
            int j = ahead < count ? ahead : ahead - 7;
            run = j >= 0 && fired[j + 4] ? run + 1 : 0;
            longest = max(longest, run);
        }
        if (longest >= 4) long_timer = reload, reload = f <= 24 ? 50 : reload;
        if (longest >= 3) short_timer = 5;
        else long_timer = max(long_timer - 1, 0), short_timer = max(short_timer - 1, 0);
        speech[f] = long_timer > 0 || short_timer > 0;
    }
}
