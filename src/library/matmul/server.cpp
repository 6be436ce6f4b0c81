#include "library/matmul/server.h"

#include <deque>

#include "api/copy/relay.h"
#include "library/matmul/problem.h"
#include "machine/block.h"
#include "machine/channels.h"

namespace ascsim::matmul {
namespace {

constexpr char kRequestSignals[] = "Matmul requests";
constexpr char kReplySignals[] = "Matmul replies";
constexpr char kMeetingSignals[] = "Matmul meetings";

struct Message {
  uint32_t client;
  Request kind;
  Core::OuterCall call;
  std::function<void()> work;
};

// The cores of a block share a thread, so these queues need no lock.
struct Link {
  // On the cube core.
  std::deque<Message> signalled;
  std::deque<Message> heard[2];  // by client
  std::optional<uint32_t> holder;
  // On a vector core.
  uint32_t sessions = 0;
  Ticket posted = 0, answered = 0;
  bool holds_sums = false;
};

uint32_t client_count(const Core& core) { return seats_of(core.kernel().kind).vector_cores(); }

Channel request_channel(const Core& core) {
  return {core.identity().block, kRequestSignals, 0, 1, 1};
}

Channel reply_channel(const Core& core, uint32_t client) {
  return {core.identity().block, kReplySignals, client, 1, 1};
}

// Everything that a request does leads up to FIX.
void reply(Core& core, uint32_t client, Site site) {
  for (const Pipe pipe : {Pipe::kMte2, Pipe::kM}) core.order(pipe, Pipe::kFix, site);
  send_signal(core, Pipe::kFix, reply_channel(core, client), 0, site);
}

bool is_next(const Link& link, uint32_t client, Request kind) {
  return !link.heard[client].empty() && link.heard[client].front().kind == kind;
}

std::optional<uint32_t> ready_client(const Link& link, uint32_t clients) {
  for (uint32_t client = 0; client < clients; ++client) {
    if (link.heard[client].empty() || link.holder.value_or(client) != client) continue;
    const bool partner_asks = is_next(link, clients - 1 - client, Request::kJointWork);
    if (!is_next(link, client, Request::kJointWork) || partner_asks) return client;
  }
  return std::nullopt;
}

void hear_request(Core& core, Link& link, Site site) {
  await_signal(core, Pipe::kS, {request_channel(core)}, 0, site, [] {
    return "REGIST_MATMUL_OBJ, for the next Matmul call of a vector core (each must reach "
           "REGIST_MATMUL_OBJ)";
  });
  link.heard[link.signalled.front().client].push_back(std::move(link.signalled.front()));
  link.signalled.pop_front();
}

void serve(Core& core, Site site) {
  Link& link = core.state<Link>();
  const uint32_t clients = client_count(core);
  for (uint32_t open = clients; open != 0;) {
    const std::optional<uint32_t> client = ready_client(link, clients);
    if (!client) {
      hear_request(core, link, site);
      continue;
    }
    const bool joint = is_next(link, *client, Request::kJointWork);
    const uint32_t first = joint ? 0 : *client;
    const Message& message = link.heard[first].front();
    core.outer = message.call;
    if (message.work) message.work();
    core.outer = {};
    link.holder = message.kind == Request::kHoldingWork ? client : std::nullopt;
    if (message.kind == Request::kFarewell) --open;
    for (uint32_t served = first; served < (joint ? clients : first + 1); ++served) {
      link.heard[served].pop_front();
      reply(core, served, site);
    }
  }
}

// The queue of a TSCM buffer is on the vector core, so it cannot order the cube core's pipes.
void post_load(Site site, std::function<void()> load) {
  const OuterCallScope scope("DataCopy", site);
  post(Request::kWork, [load = std::move(load)] {
    order(Pipe::kMte1, Pipe::kMte2);
    order(Pipe::kMte2, Pipe::kMte2);
    load();
  });
}

}  // namespace

Ticket post(Request kind, std::function<void()> work) {
  Core& core = *running_core;
  Link& link = core.state<Link>();
  if (link.sessions == 0) {
    reject(
        "has no cube core to serve it; a vector core must call REGIST_MATMUL_OBJ first, in a scope "
        "that lasts until its last Matmul call");
  }
  link.holds_sums = kind == Request::kHoldingWork;
  Link& server = core.block().cores().front()->state<Link>();
  const auto client = static_cast<uint32_t>(core.identity().sub_block);
  send_signal(core, Pipe::kMte3, request_channel(core), 0, core.outer.site,
              [&server, message = Message{client, kind, core.outer, std::move(work)}](size_t) {
                server.signalled.push_back(message);
              });
  return ++link.posted;
}

void await_reply(Ticket ticket) {
  Core& core = *running_core;
  for (Link& link = core.state<Link>(); link.answered < ticket; ++link.answered) {
    await_signal(core, Pipe::kS, {reply_channel(core, core.identity().sub_block)}, 0,
                 core.outer.site,
                 [api = core.outer.api] { return std::string(api) + ", for its cube core"; });
  }
}

void release_sums() {
  if (running_core->state<Link>().holds_sums) post(Request::kWork, nullptr);
}

Ticket meet(const std::function<void()>& work) {
  Core& core = *running_core;
  const Site site = core.outer.site;
  const Channel channel{core.identity().block, kMeetingSignals, 0, client_count(core), 1};
  if (core.identity().kind == CoreKind::kVector) {
    send_signal(core, Pipe::kMte3, channel, core.seat(), site);
    return ++core.state<Link>().posted;
  }
  await_signal(core, Pipe::kS, {channel}, 0, site,
               [] { return "Matmul::IterateAll, for the same call on the vector cores"; });
  work();
  for (uint32_t client = 0; client < client_count(core); ++client) reply(core, client, site);
  return 0;
}

}  // namespace ascsim::matmul

namespace ascsim::abi::cube::mm {

bool open_session() {
  const Call call(op::kMatmulRegister, ASCSIM_CALL_SITE);
  Core& core = call.core();
  if (!core.is_mixed_kernel()) {
    call.reject(Kind::kDeadlock,
                core.identity().kind == CoreKind::kCube
                    ? "waits for vector cores, and this kernel starts none; define "
                      "ASCENDC_CUBE_ONLY before including lib/matmul_intf.h"
                    : "needs a cube core, and this kernel starts none; declare it __mix__(1, 2)");
  }
  if (core.identity().kind == CoreKind::kCube) {
    matmul::serve(core, call.site());
    return true;
  }
  ++core.state<matmul::Link>().sessions;
  core.state<CubeRelay>().post = matmul::post_load;
  return false;
}

void close_session() {
  const OuterCallScope scope("REGIST_MATMUL_OBJ", ASCSIM_CALL_SITE);
  matmul::Link& link = running_core->state<matmul::Link>();
  if (link.sessions == 1) {
    matmul::post(matmul::Request::kFarewell, nullptr);
    running_core->state<CubeRelay>().post = nullptr;
  }
  --link.sessions;
}

}  // namespace ascsim::abi::cube::mm
