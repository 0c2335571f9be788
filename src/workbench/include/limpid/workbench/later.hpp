#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "limpid/data/work.hpp"

namespace limpid::workbench {

/// A function that runs on a thread of its own. It is asked to stop, and waited for, when this object goes.
template <typename Result>
class Job {
 public:
  explicit Job(std::function<Result(const Work&)> job)
      : thread_{[this, job = std::move(job)](const std::stop_token& stop) {
          try {
            result_ = std::make_shared<const Result>(
                job({.progress = [this](double share) { progress_ = share; }, .stop = stop}));
          } catch (const std::bad_alloc&) {
            error_ = "there is not enough memory. Use fewer rows or columns.";
          } catch (const std::exception& error) {
            error_ = error.what();
          }
          is_done_ = true;
        }} {}

  void cancel() { thread_.request_stop(); }
  [[nodiscard]] bool is_cancelled() const { return thread_.get_stop_token().stop_requested(); }
  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] double progress() const { return progress_; }

  /// Once it is done: the result, or null and the reason.
  [[nodiscard]] const std::shared_ptr<const Result>& result() const { return result_; }
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  std::shared_ptr<const Result> result_;
  std::string error_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> is_done_ = false;
  std::jthread thread_;
};

/// A result that is worked out in the background, and again whenever its key changes. Keys hold what they point to,
/// so that no address is used twice.
template <typename Key, typename Result>
class Later {
 public:
  /// Null until the result for this key is there, and if it has failed. Counts in `waiting` meanwhile. Never blocks.
  template <typename Function>
  std::shared_ptr<const Result> get(const Key& key, std::size_t& waiting, Function function) {
    if (job_ && key_ != key) job_->cancel();
    // One at a time, so that a drag does not pile up work that is outdated already.
    if (!job_ || (job_->is_cancelled() && job_->is_done())) {
      key_ = key;
      job_ = std::make_unique<Job<Result>>(std::move(function));
    }
    is_ready_ = job_->is_done() && !job_->is_cancelled();
    waiting += is_ready_ ? 0 : 1;
    if (is_ready_) latest_ = job_->result();
    return is_ready_ ? latest_ : nullptr;
  }

  // These are as of the last `get`.
  [[nodiscard]] std::string error() const { return is_ready_ ? job_->error() : ""; }
  [[nodiscard]] double progress() const { return job_ && !job_->is_cancelled() ? job_->progress() : 0; }
  /// The last result that was ready, for whatever key.
  [[nodiscard]] const std::shared_ptr<const Result>& latest() const { return latest_; }

  void cancel() {
    if (job_ && !job_->is_done()) job_->cancel();
  }

 private:
  Key key_{};
  std::unique_ptr<Job<Result>> job_;
  std::shared_ptr<const Result> latest_;
  bool is_ready_ = false;
};

}  // namespace limpid::workbench
