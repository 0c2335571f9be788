#include "classical/clusters.hpp"

#include <algorithm>
#include <numeric>

namespace limpid::semantic {
namespace {

double mean_silhouette(const Grid& distances, const std::vector<std::size_t>& clusters,
                       const std::vector<double>& sizes) {
  double total = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    std::vector<double> sums(sizes.size());
    for (std::size_t j = 0; j < clusters.size(); ++j) sums[clusters[j]] += distances[i][j];
    const double within = sums[clusters[i]] / (sizes[clusters[i]] - 1);
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t other = 0; other < sizes.size(); ++other) {
      if (other != clusters[i]) nearest = std::min(nearest, sums[other] / sizes[other]);
    }
    if (sizes[clusters[i]] > 1 && nearest > 0) total += (nearest - within) / std::max(nearest, within);
  }
  return total / clusters.size();
}

/// Pairs of clusters, each known by one of its leaves, in the order in which a chain of nearest neighbours finds them.
std::vector<Tree::Merger> chain_mergers(Grid squares) {
  for (std::vector<double>& row : squares)
    std::ranges::transform(row, row.begin(), [](double each) { return each * each; });
  std::vector<double> sizes(squares.size(), 1);
  std::vector<Tree::Merger> mergers;
  std::vector<std::size_t> chain;
  while (mergers.size() + 1 < sizes.size()) {
    if (chain.empty())
      chain.push_back(std::ranges::find_if(sizes, [](double size) { return size > 0; }) - sizes.begin());
    const std::size_t a = chain.back();
    // A tie goes to the one before in the chain, or it would never end.
    const std::size_t before = chain.size() > 1 ? chain[chain.size() - 2] : a;
    std::size_t b = before;
    for (std::size_t other = 0; other < sizes.size(); ++other) {
      if (sizes[other] > 0 && other != a && (b == a || squares[a][other] < squares[a][b])) b = other;
    }
    if (b != before) {
      chain.push_back(b);
      continue;
    }
    chain.resize(chain.size() - 2);
    mergers.push_back({b, a, std::sqrt(squares[a][b])});
    for (std::size_t other = 0; other < sizes.size(); ++other) {
      if (sizes[other] == 0 || other == a || other == b) continue;
      squares[b][other] = squares[other][b] =
          ((sizes[a] + sizes[other]) * squares[a][other] + (sizes[b] + sizes[other]) * squares[b][other] -
           sizes[other] * squares[a][b]) /
          (sizes[a] + sizes[b] + sizes[other]);
    }
    sizes[b] += std::exchange(sizes[a], 0);
  }
  return mergers;
}

}  // namespace

Grid distances_between(const Grid& points) {
  Grid distances(points.size(), std::vector<double>(points.size()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      double squares = 0;
      double shared = 0;
      for (std::size_t axis = 0; axis < points[i].size(); ++axis) {
        const double step = points[i][axis] - points[j][axis];
        squares += std::isnan(step) ? 0 : step * step;
        shared += std::isnan(step) ? 0 : 1;
      }
      distances[i][j] = distances[j][i] = std::sqrt(squares * points[i].size() / std::max(shared, 1.0));
    }
  }
  return distances;
}

Tree ward_tree(const Grid& distances) {
  Tree tree{chain_mergers(distances)};
  std::ranges::stable_sort(tree.mergers, {}, &Tree::Merger::height);
  std::vector<std::size_t> parents(2 * distances.size());
  std::iota(parents.begin(), parents.end(), 0);
  std::size_t next = distances.size();
  for (Tree::Merger& merger : tree.mergers) {
    for (std::size_t* side : {&merger.first, &merger.second}) {
      while (parents[*side] != *side) *side = parents[*side];
    }
    parents[merger.first] = parents[merger.second] = next++;
  }
  return tree;
}

std::vector<std::size_t> Tree::leaves() const {
  std::vector<std::size_t> order;
  for (std::vector waiting{2 * mergers.size()}; !waiting.empty();) {
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (node <= mergers.size()) {
      order.push_back(node);
    } else {
      waiting.insert(waiting.end(),
                     {mergers[node - mergers.size() - 1].second, mergers[node - mergers.size() - 1].first});
    }
  }
  return order;
}

std::vector<std::size_t> Tree::cut(std::size_t clusters) const {
  const std::size_t count = mergers.size() + 1;
  std::vector<std::size_t> tops(2 * count);
  std::iota(tops.begin(), tops.end(), 0);
  for (std::size_t i = count - clusters; i-- > 0;) tops[mergers[i].first] = tops[mergers[i].second] = tops[count + i];
  std::map<std::size_t, std::size_t> numbers;
  std::vector<std::size_t> result(count);
  for (const std::size_t leaf : leaves()) result[leaf] = numbers.try_emplace(tops[leaf], numbers.size()).first->second;
  return result;
}

Clustering best_cut(const Tree& tree, const Grid& distances, std::size_t most, std::size_t least_size) {
  Clustering best{std::vector<std::size_t>(distances.size())};
  for (std::size_t count = 2; count <= most && count < distances.size(); ++count) {
    std::vector<std::size_t> clusters = tree.cut(count);
    std::vector<double> sizes(count);
    for (const std::size_t cluster : clusters) ++sizes[cluster];
    const double silhouette = mean_silhouette(distances, clusters, sizes);
    if (std::ranges::min(sizes) >= least_size && !(silhouette <= best.silhouette))
      best = {std::move(clusters), silhouette};
  }
  return best;
}

ConceptSpace find_concept_space(const Means& means) {
  constexpr std::size_t most_clusters = 7;
  Grid points;
  for (const std::vector<Mean>& profile : means)
    std::ranges::transform(profile, std::back_inserter(points.emplace_back()), &Mean::mean);
  ConceptSpace space{distances_between(points)};
  space.tree = ward_tree(space.distances);
  Clustering clustering = best_cut(space.tree, space.distances, std::min(most_clusters, means.size() / 2), 1);
  std::tie(space.clusters, space.silhouette) = std::pair{std::move(clustering.clusters), clustering.silhouette};
  return space;
}

}  // namespace limpid::semantic
