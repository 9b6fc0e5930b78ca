#include "kernel/spectral/secant.hpp"

#include <map>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

/// Both enclose the same number, unless `second` is undefined.
template <class T>
T narrowed(const T& first, const T& second) {
  if (!second.defined()) return first;
  return first.defined() ? intersect(first, second).value_or(first) : second;
}

/// A profile with its derivative.
template <class T>
class Sloped {
 public:
  Sloped(Expr profile, Expr variable)
      : function(profile), derivative_(derivative(profile, variable)), guards_(jumps_of(profile, variable)) {
    guards_.push_back(profile);
  }

  [[nodiscard]] bool may_jump() const { return guards_.size() > 1; }

  /// Where an entry is defined, the profile is Lipschitz on the cell that is bound, and the entry holds its slopes.
  [[nodiscard]] std::vector<T> slopes(Evaluator<T>& evaluate) const {
    std::vector<T> result = evaluate(derivative_);
    for (const Expr guard : guards_) {
      const std::vector<T>& values = evaluate(guard);
      for (std::size_t i = 0; i < result.size(); ++i) {
        if (!values[i].defined()) result[i] = T::undefined();
      }
    }
    return result;
  }

  const Expr function;

 private:
  Expr derivative_;
  std::vector<Expr> guards_;
};

/// The weighted mean of a function over [0, t], as t moves through a cell.
template <class T>
struct Mean {
  T during, at_end;
};

/// The mean at the far end of a cell is kept * before + (1 - kept) * (a member of `integrand`), and at a point inside
/// it is the same with a larger weight than `kept`. So it lies between `before` and that value; and likewise, going
/// back, between the mean at the end and what that implies at the start. `direct` is another enclosure at the end.
template <class T>
Mean<T> advance(const T& before, const T& integrand, const T& kept, const T& added, const T& direct) {
  if (certainly_zero(kept)) return {integrand, narrowed(integrand, direct)};
  const T forward = kept * before + added * integrand, at_end = narrowed(forward, direct);
  return {narrowed(hull(before, forward), hull(at_end, (at_end - added * integrand) / kept)), at_end};
}

/// Walks from s to s + reach in every row at once.
template <class T>
class Walk {
 public:
  Walk(const Profiles& profiles, std::vector<T> centres, const Arithmetic<T>& arithmetic)
      : profiles_(profiles),
        arithmetic_(arithmetic),
        evaluate_(arithmetic),
        centres_(std::move(centres)),
        slope_(profiles.slope, profiles.argument),
        gradient_(derivative(profiles.value, profiles.argument), profiles.argument) {
    require(jumps_of(profiles.value, profiles.argument).empty(), "a function of the rows may be discontinuous");
    evaluate_.bind(profiles.argument, centres_);
    for (const Expr profile : {slope_.function, gradient_.function, profiles.value})
      start_[profile] = evaluate_(profile);
  }

  /// For arguments anywhere on the line: a difference quotient is a mean of slopes.
  std::vector<T> everywhere() {
    evaluate_.bind(profiles_.argument, std::vector<T>(centres_.size(), arithmetic_.from(Interval::whole())));
    std::vector<T> result = slope_.slopes(evaluate_);
    const std::vector<T> curvatures = gradient_.slopes(evaluate_);
    const std::vector<T>& values = evaluate_(profiles_.value);
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = values[i].defined() ? result[i] + curvatures[i] / arithmetic_.from(2) : T::undefined();
    }
    return result;
  }

  /// Widens `ranges`, or sets them if they are empty.
  void cover(const std::vector<T>& reach, std::size_t cells, std::vector<T>& ranges) {
    std::vector<T> slope_mean(reach.size()), gradient_mean(reach.size()), value_mean(reach.size());
    Rational from;
    for (const Rational& to : grid(cells)) {
      move_to(reach, from, to);
      std::vector<T> quotients = secants(slope_, slope_mean);
      if (!profiles_.value.is(0)) add_second_order(secants(gradient_, gradient_mean), value_mean, quotients);
      if (ranges.empty()) ranges = quotients;
      for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = hull(ranges[i], quotients[i]);
      from = to;
    }
  }

 private:
  /// Cells grow with their distance from s, which makes their errors about equal. The first must hold no jump.
  [[nodiscard]] std::vector<Rational> grid(std::size_t cells) const {
    std::vector<Rational> ends;
    const Rational first = 1 / square(Rational(cells));
    for (int halvings = slope_.may_jump() || gradient_.may_jump() ? 20 : 0; halvings > 0; --halvings) {
      ends.push_back(ldexp(first, -halvings));
    }
    for (std::size_t k = 1; k <= cells; ++k) ends.push_back(first * k * k);
    return ends;
  }

  void move_to(const std::vector<T>& reach, const Rational& from, const Rational& to) {
    kept_ = from / to;
    const T end = arithmetic_.from(to), span = hull(arithmetic_.from(from), end);
    end_offsets_.clear();
    cell_offsets_.clear();
    for (const T& extreme : reach) {
      end_offsets_.push_back(extreme * end);
      cell_offsets_.push_back(extreme * span);
    }
    bind(end_offsets_);
    for (const auto& [profile, unused] : start_) {
      if (!profile.is(0)) end_[profile] = evaluate_(profile);
    }
    bind(cell_offsets_);
  }

  void bind(const std::vector<T>& offsets) {
    std::vector<T> arguments = centres_;
    for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] += offsets[i];
    evaluate_.bind(profiles_.argument, std::move(arguments));
  }

  /// The first difference quotients on the cell. `means` holds them at its near end, and is moved to its far end.
  std::vector<T> secants(const Sloped<T>& profile, std::vector<T>& means) {
    if (profile.function.is(0)) return means;
    std::vector<T> result = profile.slopes(evaluate_);
    const std::vector<T>&start = start_.at(profile.function), &end = end_.at(profile.function),
          &values = evaluate_(profile.function);
    const T kept = arithmetic_.from(kept_), added = arithmetic_.from(1 - kept_);
    for (std::size_t i = 0; i < result.size(); ++i) {
      const T direct = (end[i] - start[i]) / end_offsets_[i];
      const Mean<T> mean = result[i].defined() ? advance(means[i], result[i], kept, added, direct)
                                               : Mean<T>{(values[i] - start[i]) / cell_offsets_[i], direct};
      result[i] = mean.during;
      means[i] = mean.at_end;
    }
    return result;
  }

  /// Twice the second-order quotient of F at t is the mean of the quotients of F' over [0, t], with the weight 2 t' /
  /// t^2.
  void add_second_order(const std::vector<T>& gradient_secants, std::vector<T>& means, std::vector<T>& quotients) {
    const std::vector<T>&start = start_.at(profiles_.value), &end = end_.at(profiles_.value),
          &slopes = start_.at(gradient_.function), &values = evaluate_(profiles_.value);
    const T kept = arithmetic_.from(square(kept_)), added = arithmetic_.from(1 - square(kept_));
    const T half = arithmetic_.from(Rational(1, 2));
    for (std::size_t i = 0; i < quotients.size(); ++i) {
      const T direct = ((end[i] - start[i]) / end_offsets_[i] - slopes[i]) / end_offsets_[i];
      const Mean<T> mean = advance(means[i], half * gradient_secants[i], kept, added, direct);
      quotients[i] += values[i].defined() && gradient_secants[i].defined() ? mean.during : T::undefined();
      means[i] = mean.at_end;
    }
  }

  Profiles profiles_;
  Arithmetic<T> arithmetic_;
  Evaluator<T> evaluate_;
  std::vector<T> centres_;
  Sloped<T> slope_, gradient_;
  std::map<Expr, std::vector<T>, StructuralOrder> start_, end_;
  Rational kept_;
  std::vector<T> end_offsets_, cell_offsets_;
};

/// For profiles whose quotient depends on the parameter alone, its range: by plain evaluation and the mean value
/// theorem.
template <class T>
std::vector<T> coefficient_ranges(const Profiles& profiles, const Rows<T>& rows, Setting<T>& setting,
                                  std::size_t cells) {
  const Expr t = profiles.argument, first = derivative(profiles.value, t), y = setting.frame.parameter->variable;
  // The quotient takes different means of the two, so it is not enough that their sum is free of t.
  const Expr rate = derivative(profiles.slope, t), bend = derivative(first, t);
  const Sloped<T> coefficient(rate + bend / 2, profiles.parameter);
  require(!mentions(rate, t) && !mentions(bend, t) && jumps_of(profiles.slope, t).empty() &&
              jumps_of(first, t).empty() && jumps_of(profiles.value, t).empty(),
          "the term is not a quadratic form");
  require(rows.width() == setting.frame.variable().size() && rows.lengths().size() == t.size(),
          "the rows do not fit the variable");
  if (coefficient.function.is_constant()) return setting.values(coefficient.function);
  require(y.shape() == setting.frame.variable().shape(), "the parameter does not fit the rows");
  const std::vector<T> centres = rows.times(setting.values(y)), reach = rows.reach(y);
  if (!setting.extent(y).length.is_finite()) cells = 1;
  Evaluator<T> evaluate(setting.arithmetic);
  std::vector<T> ranges, cell(reach.size()), middle(reach.size());
  for (std::size_t k = 0; k < cells; ++k) {
    const T span = hull(setting.arithmetic.from(Rational(k) / cells), setting.arithmetic.from(Rational(k + 1) / cells));
    for (std::size_t i = 0; i < reach.size(); ++i) {
      const T low = lower_end(reach[i]);
      cell[i] = centres[i] + (cells == 1 ? reach[i] : low + span * (upper_end(reach[i]) - low));
      middle[i] = centre(cell[i]);
    }
    evaluate.bind(profiles.parameter, middle);
    const std::vector<T> at_middle = evaluate(coefficient.function);
    evaluate.bind(profiles.parameter, cell);
    const std::vector<T> slopes = coefficient.slopes(evaluate);
    const std::vector<T>& values = evaluate(coefficient.function);
    for (std::size_t i = 0; i < reach.size(); ++i) {
      const T range = narrowed(values[i], at_middle[i] + slopes[i] * (cell[i] - middle[i]));
      if (k == 0) ranges.push_back(range);
      ranges[i] = hull(ranges[i], range);
    }
  }
  return ranges;
}

template <class T>
std::vector<T> quotient_ranges(const Profiles& profiles, const Rows<T>& rows, Setting<T>& setting, std::size_t cells) {
  const Expr z = setting.frame.variable();
  Walk<T> walk(profiles, rows.times(setting.values(z)), setting.arithmetic);
  if (!setting.extent(z).length.is_finite()) return walk.everywhere();
  const std::vector<T> reach = rows.reach(z);
  std::vector<T> ranges, side(reach.size());
  for (const bool upward : {false, true}) {
    for (std::size_t i = 0; i < side.size(); ++i) side[i] = upward ? upper_end(reach[i]) : lower_end(reach[i]);
    walk.cover(side, cells, ranges);
  }
  return ranges;
}

}  // namespace

Expr derivative(Expr profile, Expr variable) {
  return derivative_along({&profile, 1}, variable, variable.graph().constant(1)).front();
}

std::vector<Expr> jumps_of(Expr profile, Expr variable) {
  std::vector<Expr> jumps;
  for (const Expr node : postorder(profile)) {
    if (node.op() == Op::sign && mentions(node.operand(), variable)) jumps.push_back(jump(node.operand()));
  }
  return jumps;
}

template <class T>
std::vector<T> secant_ranges(const Profiles& profiles, const Rows<T>& rows, Setting<T>& setting, std::size_t cells) {
  std::vector<T> ranges = setting.frame.parameter ? coefficient_ranges(profiles, rows, setting, 2 * cells)
                                                  : quotient_ranges(profiles, rows, setting, cells);
  require(std::all_of(ranges.begin(), ranges.end(), [](const T& range) { return range.defined(); }),
          "a function of the rows has no bounded difference quotients on the region");
  return ranges;
}

template std::vector<Interval> secant_ranges(const Profiles&, const Rows<Interval>&, Setting<Interval>&, std::size_t);
template std::vector<BigInterval> secant_ranges(const Profiles&, const Rows<BigInterval>&, Setting<BigInterval>&,
                                                std::size_t);

}  // namespace basin::spectral
