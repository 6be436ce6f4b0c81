// TPipe, its queues and pools, and the other ways to get on-chip memory. Their state lives in the
// core; the objects in a kernel hold handles.
#pragma once

#include "ascsim/abi/tensor.h"

namespace ascsim {

// Names one InitBuffer of one queue; 0 before the first.
enum class QueueHandle : uint64_t {};

struct QueueType {
  AscendC::TPosition source;
  AscendC::TPosition destination;
  int32_t depth;
  uint32_t declared_bytes;    // TQueConfig's bufferLen, or 0
  uint32_t declared_buffers;  // TQueConfig's bufferNumber, or 0
};

// A part of one memory that is handed out from its start.
struct BufferPool {
  AscendC::TPosition position;
  uint32_t buffer_limit;
  uint32_t number = 0;  // 0 until InitBufPool
  uint32_t start_bytes = 0;
  uint32_t size_bytes = 0;
  uint32_t next_bytes = 0;  // from the start of the memory
  uint32_t buffer_count = 0;
};

namespace op {
inline constexpr Op kFillGlobal{448};
inline constexpr Op kInitOutput{449};
inline constexpr Op kSpmInL1{450};
}  // namespace op

namespace abi {

ASCSIM_EXPORT void open_pipe(void* pipe);
enum class PipeEnd : uint8_t { kReset, kDestroy, kDestroyWithoutBarrier };
ASCSIM_EXPORT void close_pipe(PipeEnd how);
ASCSIM_EXPORT void* current_pipe();

// In these a null `pool` is the TPipe.
ASCSIM_EXPORT void init_queue(BufferPool* pool, QueueHandle& queue, const QueueType& type,
                              uint32_t buffer_count, uint32_t size_bytes);
ASCSIM_EXPORT void init_buffer(BufferPool* pool, TensorData& buffer, AscendC::TPosition position,
                               uint32_t size_bytes);
ASCSIM_EXPORT void init_pool(BufferPool* pool, BufferPool& part, uint32_t size_bytes,
                             const BufferPool* shared);
ASCSIM_EXPORT void reset_pool(BufferPool& pool);

// For buffers whose addresses the program chooses.
ASCSIM_EXPORT void init_empty_queue(QueueHandle& queue, const QueueType& type);
ASCSIM_EXPORT void add_queue_buffer(const BufferPool* pool, QueueHandle queue,
                                    uint64_t offset_bytes, uint64_t size_bytes);
ASCSIM_EXPORT void place_buffer(const BufferPool* pool, TensorData& buffer,
                                AscendC::TPosition position, uint32_t offset_bytes,
                                uint32_t size_bytes);

ASCSIM_EXPORT void alloc_tensor(QueueHandle queue, TensorData& tensor);
ASCSIM_EXPORT void free_tensor(QueueHandle queue, const TensorRef& tensor);
ASCSIM_EXPORT bool enqueue(QueueHandle queue, const TensorRef& tensor);
ASCSIM_EXPORT void dequeue(QueueHandle queue, TensorData& tensor);
ASCSIM_EXPORT void dequeue_in_place(QueueHandle queue, const TensorRef& tensor);
// These order the pipes of the given path instead of the queue's own.
ASCSIM_EXPORT bool enqueue_on_path(QueueHandle queue, const TensorRef& tensor,
                                   AscendC::TPosition source, AscendC::TPosition destination);
ASCSIM_EXPORT void dequeue_on_path(QueueHandle queue, TensorData& tensor, AscendC::TPosition source,
                                   AscendC::TPosition destination);
ASCSIM_EXPORT int32_t queued_count(QueueHandle queue);
ASCSIM_EXPORT bool has_idle_buffer(QueueHandle queue);
ASCSIM_EXPORT void free_queue_events(QueueHandle queue);

// TBuf::Get and GetWithOffset asked for bytes that `buffer` lacks, or for an unaligned offset.
ASCSIM_EXPORT void report_bad_slice(const TensorRef& buffer, uint64_t offset_bytes,
                                    uint64_t count_elements, uint64_t size_bytes);

ASCSIM_EXPORT int32_t take_event_id(Pipe from, Pipe to, bool reserve);
ASCSIM_EXPORT void release_event_id(Pipe from, Pipe to, int32_t id);

// LocalMemAllocator. `next_bytes` is its cursor.
ASCSIM_EXPORT void allocate_tensor(TensorData& tensor, AscendC::TPosition position,
                                   uint32_t& next_bytes, uint64_t size_bytes);
ASCSIM_EXPORT bool pop_stack_buffer(TensorData& tensor, AscendC::TPosition position);

ASCSIM_EXPORT void init_spm(const TensorRef& workspace, int64_t size_bytes);
// The SPM buffer from `offset_bytes` on.
ASCSIM_EXPORT void spm_tensor(TensorData& tensor, int64_t offset_bytes);
ASCSIM_EXPORT void wait_for_all_pipes();

ASCSIM_EXPORT uint8_t*& system_workspace();
ASCSIM_EXPORT void fill_global(Op op, const TensorRef& tensor, DType dtype, uint64_t count_elements,
                               uint64_t value_bits);

}  // namespace abi
}  // namespace ascsim
