using System.Diagnostics;

using Xamine.Probe.Json;
using Xamine.Probe.Transport;

namespace Xamine.Probe.Hosting;

/// <summary>One client. Its requests overlap, and all end when it disconnects.</summary>
internal sealed class Connection(Server server, Stream stream, uint client) : IDisposable
{
    private const int MaxHelloBytes = 4096;
    private const int MaxOverlappingRequests = 16;
    private readonly Dictionary<uint, RequestScope> _running = [];
    private readonly FrameStream _frames = new(stream);
    private Access _ceiling;
    private List<string> _concealed = [];

    public bool IsGreeted { get; private set; }

    public void Serve()
    {
        while (_frames.Read(IsGreeted ? Protocol.MaxFrameBytes : MaxHelloBytes) is { } frame)
        {
            var request = JsonReader.ReadAndWipe(frame, Request.Read);
            server.Session.Secrets.IsOff = !AgentLink.Redacts;
            var scope =
                new RequestScope(client, request.TimeoutMs, server.AccessUnder(_ceiling)) { Concealed = _concealed };
            if (IsGreeted)
            {
                Dispatch(request, scope);
                continue;
            }
            Answer(request, scope, () => Greet(request.Method));
            if (!IsGreeted)
                return;
        }
    }

    public void Dispose()
    {
        lock (_running)
        {
            foreach (var scope in _running.Values)
                scope.Cancel();
        }
        server.OnDisconnect(client);
        stream.Dispose();
    }

    private Reply Greet(IMethod? method)
    {
        if (method is not HelloCall hello)
            throw new ProbeException(ErrorCode.Unauthorized, "a connection starts with its token");
        var welcome = server.Greet(hello);
        _ceiling = hello.Ceiling;
        _concealed = hello.Conceal;
        IsGreeted = true;
        return new Reply(welcome);
    }

    private void Dispatch(Request request, RequestScope scope)
    {
        switch (request.Method)
        {
            case null:
                Refuse(request, scope, ErrorCode.ProtocolMismatch, "the app's probe is too old for this request");
                break;
            case CancelCall cancel:
                lock (_running)
                {
                    if (_running.TryGetValue(cancel.Request, out var cancelled))
                        cancelled.Cancel();
                }
                break;
            case DetachCall:
                server.Stop(this);
                Answer(request, scope, () => new Reply(new Done()));
                break;
            case var method when TryBegin(request.Id, scope):
                Workers.Run(() => Answer(request, scope, () => server.Handle(method, scope, _ceiling)));
                break;
            default:
                Refuse(request, scope, ErrorCode.LimitExceeded, "too many overlapping requests, or a reused id");
                break;
        }
    }

    private bool TryBegin(uint id, RequestScope scope)
    {
        lock (_running)
        {
            if (_running.Count >= MaxOverlappingRequests || _running.ContainsKey(id))
                return false;
            _running[id] = scope;
            return true;
        }
    }

    private void Refuse(Request request, RequestScope scope, ErrorCode code, string message) =>
        Answer(request, scope, () => throw new ProbeException(code, message));

    private void Answer(Request request, RequestScope scope, Func<Reply> handle)
    {
        var header = new ReplyHeader { Id = request.Id };
        Reply? reply = null;
        try
        {
            reply = handle();
        }
        catch (ProbeException refusal)
        {
            header.Failure = new Failure { Code = refusal.Code, Message = refusal.Message };
        }
        catch (Exception fault)
        {
            var message = server.Session.Secrets.Scrub($"the probe failed: {fault}");
            header.Failure = new Failure { Code = ErrorCode.InternalError, Message = message };
        }
        lock (_running)
        {
            if (_running.TryGetValue(request.Id, out var running) && running == scope)
                _running.Remove(request.Id);
        }
        header.UiMicros = (uint)(scope.UiTicks * 1e6 / Stopwatch.Frequency);
        header.LongestUiMicros = (uint)(scope.LongestUiTicks * 1e6 / Stopwatch.Frequency);
        server.Session.RefCounter.Persist();
        _frames.WriteReply(header, reply);
    }
}
