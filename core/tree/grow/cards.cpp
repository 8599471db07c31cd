#include "core/tree/grow/cards.hpp"

#include <algorithm>

namespace forestlod {
namespace {

struct Anchor {
  uint32_t stem = 0;
  float offset_m = 0;
};

/// A card, before its size is known.
struct Pick {
  size_t leaf = 0;
  Anchor anchor;
};

class CardPlacer {
 public:
  CardPlacer(const Skeleton& skeleton, const CardBudget& budget, float min_radius_m, std::vector<Tube>& tubes)
      : skeleton_(skeleton), budget_(budget), min_radius_m_(min_radius_m), tubes_(tubes) {}

  std::vector<LeafSite> place() {
    // Fewer cards are larger and need fewer threads, so a trial finds about how many there will be.
    const size_t most = std::min(skeleton_.leaves.size(), budget_.triangles / budget_.triangles_per_card);
    const size_t expected = pick(size_for_m(most)).size();
    remove_threads_after(0);
    const float size_m = size_for_m(expected);
    std::vector<Pick> picks = pick(size_m);
    std::ranges::sort(picks, {}, &Pick::leaf);

    std::vector<LeafSite> cards;
    cards.reserve(picks.size());
    float squared_lengths_m2 = 0;
    for (const Pick& pick : picks) {
      LeafSite& card = cards.emplace_back(skeleton_.leaves[pick.leaf]);
      card.position = ring_at(tubes_[pick.anchor.stem], pick.anchor.offset_m).centre;
      if (!budget_.single_leaf) {
        // A card that is much longer than its twig would blur the crown's outline.
        const Stem& twig = skeleton_.stems[card.stem];
        card.length_m = std::clamp(twig.length_m - twig.start_m + card.length_m, 0.6F * size_m, size_m);
        card.frame = along_twig(card, pick.anchor);
      }
      squared_lengths_m2 += card.length_m * card.length_m;
    }
    // A frond that grew to stand for its lost neighbours would change the tree's size.
    const float most_growth = budget_.single_leaf ? 1.3F : std::numeric_limits<float>::max();
    const float growth = std::min(std::sqrt(budget_.squared_lengths_m2 / squared_lengths_m2), most_growth);
    for (LeafSite& card : cards) card.length_m *= growth;
    return cards;
  }

 private:
  float size_for_m(size_t cards) const {
    return std::sqrt(budget_.squared_lengths_m2 / static_cast<float>(std::max<size_t>(cards, 1)));
  }

  /// Centres a card on its leaf, within its twig. Near the foot of a twig that is left out, its painted twig serves.
  Anchor anchor_of(const LeafSite& site, float size_m) const {
    if (budget_.single_leaf) return {site.stem, site.offset_m};
    const Stem& twig = skeleton_.stems[site.stem];
    const float foot_m = std::max(std::min(site.offset_m - size_m / 2, twig.length_m - 0.85F * size_m), twig.start_m);
    if (tubes_[site.stem].empty() && foot_m - twig.start_m < 0.3F * size_m) return {twig.parent, twig.parent_offset_m};
    return {site.stem, foot_m};
  }

  /// Draws `stem` and the stems that lead to it. Returns the triangles added.
  size_t add_threads(uint32_t stem, float size_m) {
    if (!tubes_[stem].empty()) return 0;
    const Stem& twig = skeleton_.stems[stem];
    const size_t before = add_threads(twig.parent, size_m);
    tubes_[stem] = plan_thread(twig, tubes_[twig.parent], min_radius_m_, size_m / 4);
    threads_.push_back(stem);
    return before + count_triangles(tubes_[stem]);
  }

  void remove_threads_after(size_t kept) {
    for (; threads_.size() > kept; threads_.pop_back()) tubes_[threads_.back()].clear();
  }

  /// Steps through the leaves by the golden ratio, which is even wherever the budget stops it.
  std::vector<Pick> pick(float size_m) {
    const size_t leaves = skeleton_.leaves.size();
    std::vector<bool> taken(leaves);
    std::vector<Pick> picks;
    size_t spent = 0;
    for (double share = 0.5; picks.size() < leaves; share = glm::fract(share + std::numbers::phi)) {
      const auto leaf = static_cast<size_t>(share * static_cast<double>(leaves));
      if (taken[leaf]) continue;
      taken[leaf] = true;
      const size_t threads = threads_.size();
      const Anchor anchor = anchor_of(skeleton_.leaves[leaf], size_m);
      spent += budget_.triangles_per_card + add_threads(anchor.stem, size_m);
      if (spent > budget_.triangles) {
        remove_threads_after(threads);
        break;
      }
      picks.push_back({leaf, anchor});
    }
    return picks;
  }

  /// Runs with the twig, and faces as the card's leaf does.
  glm::quat along_twig(const LeafSite& card, const Anchor& anchor) const {
    const Stem& twig = skeleton_.stems[card.stem];
    const float foot_m = anchor.stem == card.stem ? anchor.offset_m : twig.start_m;
    const StemPoint foot = twig.point_at(foot_m);
    const glm::vec3 along =
        normalize_or(twig.point_at(foot_m + card.length_m).position - foot.position, foot.frame * glm::vec3(0, 0, 1));
    // Some of the leaf's own heading parts the cards that share a twig.
    const glm::vec3 heading = glm::normalize(along + card.frame * glm::vec3(0, 0, 0.35F));
    const glm::vec3 across =
        normalize_or(glm::cross(card.frame * glm::vec3(0, 1, 0), heading), basis_around(heading)[0]);
    return glm::normalize(glm::quat_cast(glm::mat3(across, glm::cross(heading, across), heading)));
  }

  const Skeleton& skeleton_;
  CardBudget budget_;
  float min_radius_m_;
  std::vector<Tube>& tubes_;
  std::vector<uint32_t> threads_;
};

}  // namespace

std::vector<LeafSite> place_cards(const Skeleton& skeleton, const CardBudget& budget, float min_radius_m,
                                  std::vector<Tube>& tubes) {
  return CardPlacer(skeleton, budget, min_radius_m, tubes).place();
}

}  // namespace forestlod
