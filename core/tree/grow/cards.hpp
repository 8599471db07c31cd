#pragma once

#include "core/tree/grow/tubes.hpp"

namespace forestlod {

/// What the cards of one tree must come to.
struct CardBudget {
  /// For the cards, and for the threads that carry them.
  size_t triangles = 0;
  size_t triangles_per_card = 2;
  /// The sum of the squares of the cards' lengths.
  float squared_lengths_m2 = 0;
  /// Whether a card shows one leaf, and so lies as that leaf does. Otherwise it lies along the leaf's twig.
  bool single_leaf = false;
};

/// Cards that stand for evenly chosen leaves. Each starts on wood: a stem that `tubes` left out and that a card
/// needs is added as a thread.
std::vector<LeafSite> place_cards(const Skeleton& skeleton, const CardBudget& budget, float min_radius_m,
                                  std::vector<Tube>& tubes);

}  // namespace forestlod
