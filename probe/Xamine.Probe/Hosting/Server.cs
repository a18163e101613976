using System.Runtime.InteropServices;
using Xamine.Probe.Transport;

namespace Xamine.Probe.Hosting;

/// <summary>Accepts clients, and answers the calls that concern the session itself.</summary>
internal sealed class Server : IDisposable
{
    private const int MaxConnections = 64;
#if NET
    private static readonly MethodName[] Unanswered = [];
#else
    private static readonly MethodName[] Unanswered = [MethodName.DescribeXaml, MethodName.PatchXaml];
#endif
    private static readonly List<MethodName> Methods =
        [.. typeof(MethodName).GetEnumValues().Cast<MethodName>().Except(Unanswered)];

    private readonly List<Connection> _connections = [];
    private readonly Token _token;
    private readonly IListener _listener;
    private readonly IUiService _ui;
    private uint _lastClient;

    private Server(ProbeConfig config, IListener listener, IAdapterEntry entry)
    {
        _token = new Token(config.Token);
        _listener = listener;
        Session = new ProbeSession(config);
        _ui = entry.Start(Session);
        AgentContract.OnStop = Dispose;
    }

    public ProbeSession Session { get; }

    public string Folder => Session.Folder.Location;

    public uint Port => _listener.Port;

    public bool IsListening { get; private set; } = true;

    public static Server Start(ProbeConfig config, IAdapterEntry entry)
    {
        var listener = Listeners.Open(config.Endpoint);
        try
        {
            var server = new Server(config, listener, entry);
            Workers.Run(server.AcceptOne);
            return server;
        }
        catch
        {
            listener.Dispose();
            throw;
        }
    }

    public Welcome Greet(HelloCall hello)
    {
        if (!_token.Accepts(hello.Token))
            throw new ProbeException(ErrorCode.Unauthorized, "the app's probe refused the session's token");
        if (hello.ProtocolVersion != Protocol.Version)
        {
            throw new ProbeException(
                ErrorCode.ProtocolMismatch,
                $"the app's probe speaks protocol {Protocol.Version}, and this Xamine speaks {hello.ProtocolVersion}");
        }
        return Welcome(hello.Ceiling);
    }

    public Access AccessUnder(Access ceiling) => new[] { Session.Access, ceiling, AgentLink.Ceiling }.Min();

    public Reply Handle(IMethod method, RequestScope scope, Access ceiling)
    {
        switch (method)
        {
            case GrantCall grant:
                new RequestScope(scope.Client, 0, new[] { ceiling, AgentLink.Ceiling }.Min()).Require(grant.Access);
                if (grant.Access > Session.Access)
                    Session.Access = grant.Access;
                Session.Secrets.Reveal(grant.Reveal);
                Session.Changes.RaiseChange();
                return new Reply(Welcome(ceiling));
            case ScrubCall scrub:
                return new Reply(new ScrubCall { Texts = scrub.Texts.ConvertAll(Session.Secrets.Scrub) });
            case DataFoldersCall:
                return new Reply(ReadDataFolders());
            case NameSecretCall naming:
                scope.Require(Access.Input);
                return new Reply(new SecretName { Name = Session.Secrets.NameOf(naming) });
            case LockCall { Held: true }:
                scope.Require(Access.Input);
                Session.InputLock.Acquire(scope);
                return new Reply(new Done());
            case LockCall:
                Session.InputLock.Release(scope.Client);
                return new Reply(new Done());
            default:
                return _ui.Handle(method, scope);
        }
    }

    /// <summary>Releases everything that a disconnected client held.</summary>
    public void OnDisconnect(uint client)
    {
        _ui.OnDisconnect(client);
        Session.InputLock.Release(client);
    }

    /// <summary>Stops serving. The client that asked for it stays connected, to get its answer.</summary>
    public void Stop(Connection? requester)
    {
        Connection[] others;
        lock (_connections)
        {
            if (!IsListening)
                return;
            IsListening = false;
            others = [.. _connections.Where(connection => connection != requester)];
        }
        _listener.Dispose();
        _token.Dispose();
        _ui.Dispose();
        foreach (var connection in others)
            connection.Dispose();
    }

    public void Dispose() => Stop(null);

    private static DataFolders ReadDataFolders() => new()
    {
        ApplicationData = Environment.GetFolderPath(Environment.SpecialFolder.ApplicationData),
        LocalApplicationData = Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData),
        Documents = Environment.GetFolderPath(Environment.SpecialFolder.MyDocuments),
        UserProfile = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile),
    };

    private Welcome Welcome(Access ceiling) => new()
    {
        Pid = RunFolder.ProcessId,
        Framework = _ui.Framework,
        FrameworkVersion = _ui.FrameworkVersion,
        Runtime = Runtime(),
        Access = AccessUnder(ceiling),
        AppFolder = AppContext.BaseDirectory,
        Methods = Methods,
    };

#if NET
    private static string Runtime() => RuntimeInformation.FrameworkDescription;
#else
    private static string Runtime() => ".NET Framework " + RuntimeEnvironment.GetSystemVersion().TrimStart('v');
#endif

    /// <summary>The accepting thread serves the client itself, which saves the client a thread switch.</summary>
    private void AcceptOne()
    {
        if (_listener.Accept() is not { } stream)
            return;
        var connection = new Connection(this, stream, ++_lastClient);
        Workers.Run(AcceptOne);
        try
        {
            if (Admit(connection))
                connection.Serve();
        }
        finally
        {
            connection.Dispose();
            lock (_connections)
                _connections.Remove(connection);
        }
    }

    private bool Admit(Connection connection)
    {
        lock (_connections)
        {
            if (_connections.Count >= MaxConnections)
            {
                // Clients that connect and stay silent must not lock the others out.
                if (_connections.Find(other => !other.IsGreeted) is not { } silent)
                    return false;
                _connections.Remove(silent);
                silent.Dispose();
            }
            _connections.Add(connection);
            return IsListening;
        }
    }
}
