"""The numbered equations of both papers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Equation:
    """One equation, in text that a terminal can show."""

    citation: str
    text: str


EQUATIONS = {
    "dsr-1": Equation("DSR paper, eq. 1", "x̂_t = f_ν(y_t) = A y_t + b"),
    "dsr-2": Equation(
        "DSR paper, eq. 2",
        "Q(ν|ν′) = Σ_t Σ_j h_j(f_ν′(y_t)) log{ω_j p(f_ν(y_t)|μ_j, Σ_j) |J_ν(y_t)|}",
    ),
    "dsr-3": Equation(
        "DSR paper, eq. 3",
        "h_j(f_ν′(y_t)) = ω_j p(f_ν′(y_t)|μ_j, Σ_j) / Σ_l ω_l p(f_ν′(y_t)|μ_l, Σ_l)",
    ),
    "dsr-4": Equation("DSR paper, eq. 4", "k* = argmax_k Σ_t log p(y_t|Γ_k)"),
    "dsr-5": Equation("DSR paper, eq. 5", "σ_j = α √(Σ_i (v_ij − v_(i+1)j)² / (S − 1))"),
    "dsr-6": Equation("DSR paper, eq. 6", "m_kt = argmin_i ‖x_t^(b_k) − v_i‖"),
    "dsr-7": Equation("DSR paper, eq. 7", "σ′_kj = √(Σ_t (x_tj^(b_k) − v_(m_kt)j)² / T_k)"),
    "dsr-8": Equation("DSR paper, eq. 8", "σ_j = (α/N) Σ_k σ′_kj"),
    "dsr-9": Equation("DSR paper, eq. 9", "s(Y) = log p(Y|M_s) − log p(Y|M_b)"),
    "coder-1": Equation("coder paper, eq. 1", "c_v(n) = a(n) + Σ_(m=1…n−1) (m/n) c_v(m) a(n − m)"),
    "coder-2": Equation("coder paper, eq. 2", "c = c_v + c_r"),
    "coder-3": Equation("coder paper, eq. 3", "ĉ(n) = Σ_k g_k(c) [α_kn c(n)² + β_kn c(n) + γ_kn]"),
    "coder-4": Equation("coder paper, eq. 4", "S(Y) = log p(Y|M_s,ω) − log p(Y|M_b,ω)"),
}
