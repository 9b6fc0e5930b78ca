#include "linalg/detail/integer_product.hpp"

#include <bit>
#include <cstdint>

#include "linalg/detail/integers.hpp"
#include "linalg/detail/tasks.hpp"

namespace basin::detail {
namespace {

constexpr long limb_bits = 64, max_spread = 512;
/// A finite double is an integer times 2^-1120, whose limbs are numbered from 0. So those from 2^-32 to 2^32 are one.
constexpr long lowest_exponent = -1120, limb_places = 35;

/// Each x_k lies in (centre_k +- radius_k) * 2^exponent. Both integers share one run of limbs, |centre_k| above
/// radius_k, with room between them for a whole row's sum. So one multiplication serves both.
struct Grid {
  long exponent = 0;
  std::size_t radius_limbs = 0, length = 0;
  std::vector<mp_limb_t> limbs;
  std::vector<std::uint8_t> is_negative;
};

/// Far below the width of each entry, or below its last bit.
std::optional<long> grid_exponent(std::span<const BigInterval> x, int bits) {
  std::optional<long> finest, largest;
  for (const BigInterval& entry : x) {
    if (!entry.defined() || !entry.is_finite()) return std::nullopt;
    if (certainly_zero(entry)) continue;
    const long size = exponent_of(abs(entry).upper());
    const BigInterval width = upper_end(entry) - lower_end(entry);
    const long needed = std::max(size - bits, certainly_zero(width) ? size - bits : exponent_of(width.upper())) - 16;
    finest = std::min(finest.value_or(needed), needed);
    largest = std::max(largest.value_or(size), size);
  }
  return largest.value_or(0) - finest.value_or(0) <= bits + max_spread ? std::optional(finest.value_or(0))
                                                                       : std::nullopt;
}

Grid grid_of(std::span<const BigInterval> x, long exponent) {
  Grid grid{exponent - 1, 0, 0, {}, {}};
  std::vector<mpz_class> centres, radii;
  std::size_t radius_bits = 0, centre_limbs = 0;
  for (const BigInterval& entry : x) {
    const mpz_class lower = on_grid(entry.lower(), exponent, false), upper = on_grid(entry.upper(), exponent, true);
    radius_bits = std::max(radius_bits, mpz_sizeinbase(radii.emplace_back(upper - lower).get_mpz_t(), 2));
    centre_limbs = std::max(centre_limbs, mpz_size(centres.emplace_back(lower + upper).get_mpz_t()));
  }
  grid.radius_limbs = (radius_bits + limb_bits + std::bit_width(x.size())) / limb_bits + 1;
  grid.length = grid.radius_limbs + centre_limbs;
  grid.limbs.resize(x.size() * grid.length);
  for (std::size_t k = 0; k < x.size(); ++k) {
    mp_limb_t* run = grid.limbs.data() + k * grid.length;
    std::copy_n(mpz_limbs_read(radii[k].get_mpz_t()), mpz_size(radii[k].get_mpz_t()), run);
    std::copy_n(mpz_limbs_read(centres[k].get_mpz_t()), mpz_size(centres[k].get_mpz_t()), run + grid.radius_limbs);
    grid.is_negative.push_back(centres[k] < 0 ? 1 : 0);
  }
  return grid;
}

/// The exact sums of one row: one for each sign of a product and each place of a limb of the matrix.
class RowSums {
 public:
  explicit RowSums(const Grid& grid) : grid_(&grid) {}

  void add(double factor, std::size_t k) {
    const auto raw = std::bit_cast<std::uint64_t>(factor);
    const auto biased = static_cast<long>((raw >> 52U) & 0x7ffU);
    is_finite_ = is_finite_ && biased != 0x7ff;
    const std::uint64_t digits = (raw & ((std::uint64_t{1} << 52U) - 1)) | (biased != 0 ? std::uint64_t{1} << 52U : 0);
    const long position = std::max(biased, 1L) - 1075 - lowest_exponent, shift = position % limb_bits;
    const std::size_t slot = 2 * (position / limb_bits) + ((raw >> 63U) ^ grid_->is_negative[k]);
    add_limb(slot, digits << shift, k);
    if (shift != 0) add_limb(slot + 2, digits >> (limb_bits - shift), k);
  }

  [[nodiscard]] BigInterval total(int bits) const {
    if (!is_finite_) return BigInterval::undefined(bits);
    mpz_class centre, radius;
    long lowest_place = 0;
    for (long place = limb_places - 1; place >= 0; --place) {
      if (sums_[2 * place].empty() && sums_[2 * place + 1].empty()) continue;
      const long shift = limb_bits * std::max(std::exchange(lowest_place, place) - place, 0L);
      centre = (centre << shift) + part(2 * place, true) - part(2 * place + 1, true);
      radius = (radius << shift) + part(2 * place, false) + part(2 * place + 1, false);
    }
    const long exponent = grid_->exponent + lowest_exponent + limb_bits * lowest_place;
    const auto end = [&](const mpz_class& value, mpfr_rnd_t direction) {
      return MpfrEnd(bits, [&](mpfr_ptr result) { mpfr_set_z_2exp(result, value.get_mpz_t(), exponent, direction); });
    };
    return BigInterval::unchecked(end(centre - radius, MPFR_RNDD), end(centre + radius, MPFR_RNDU), true);
  }

 private:
  void add_limb(std::size_t slot, mp_limb_t factor, std::size_t k) {
    if (factor == 0) return;
    const std::size_t length = grid_->length;
    std::vector<mp_limb_t>& sum = sums_[slot];
    if (sum.empty()) sum.resize(length + 2);
    const mp_limb_t carry = mpn_addmul_1(sum.data(), &grid_->limbs[k * length], static_cast<mp_size_t>(length), factor);
    sum[length] += carry;
    sum[length + 1] += sum[length] < carry ? 1 : 0;
  }

  [[nodiscard]] mpz_class part(std::size_t slot, bool of_centre) const {
    mpz_class value;
    const std::vector<mp_limb_t>& sum = sums_[slot];
    const std::size_t start = of_centre ? grid_->radius_limbs : 0, end = of_centre ? sum.size() : grid_->radius_limbs;
    if (!sum.empty()) mpz_import(value.get_mpz_t(), end - start, -1, sizeof(mp_limb_t), 0, 0, &sum[start]);
    return value;
  }

  const Grid* grid_;
  std::vector<mp_limb_t> sums_[2 * limb_places];
  bool is_finite_ = true;
};

}  // namespace

std::optional<std::vector<BigInterval>> integer_product(MatrixView<double> a, std::span<const BigInterval> x,
                                                        int bits) {
  const std::optional<long> exponent = grid_exponent(x, bits);
  if (!exponent) return std::nullopt;
  const Grid grid = grid_of(x, *exponent);
  std::vector<BigInterval> product(a.rows());
  // Several rows at a time, so that a transposed matrix is read by whole cache lines.
  const Pieces bands{a.rows(), 8};
  for_each_task<AnyRounding>(bands.count(), a.rows() * a.cols() * 4 * grid.length, [&](std::size_t band) {
    std::vector<RowSums> rows(bands.size(band), RowSums(grid));
    for (std::size_t k = 0; k < x.size(); ++k) {
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i].add(a(bands.start(band) + i, k), k);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) product[bands.start(band) + i] = rows[i].total(bits);
  });
  return product;
}

}  // namespace basin::detail
