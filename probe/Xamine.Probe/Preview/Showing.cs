using System.Globalization;
using System.Runtime.InteropServices;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Preview;

/// <summary>The course of one <see cref="ShowCall"/>, which is the same in every framework.</summary>
internal sealed class Showing(IStage stage, ShowCall call, RequestScope scope)
{
    private static readonly CultureInfo[] OwnCultures = [CultureInfo.CurrentCulture, CultureInfo.CurrentUICulture];

    private readonly ShowReply _reply = new() { System = RuntimeInformation.OSDescription };
    private ShowStage _reached;

    public static void Advance(IStage stage, TimeSpan time, RequestScope scope)
    {
        // An animation counts from the first tick that it sees.
        WaitUntilIdle(stage, scope);
        foreach (var step in new[] { TimeSpan.Zero, time })
        {
            if (stage.Thread.Run(scope, () => stage.Clock.Advance(step)))
                WaitUntilIdle(stage, scope);
        }
    }

    public ShowReply Run()
    {
        stage.OnException = Fail;
        try
        {
            if (stage.Thread.Run(scope, () => Guarded(Open)))
            {
                Advance(stage, TimeSpan.FromMilliseconds(call.TimeMs), scope);
                stage.Thread.Run(scope, () => Guarded(() => stage.Describe(call, _reply)));
            }

            return _reply;
        }
        finally
        {
            stage.OnException = null;
        }
    }

    private static void WaitUntilIdle(IStage stage, RequestScope scope)
    {
        var idle = new TaskCompletionSource();
        stage.Thread.PostWhenIdle(idle.SetResult);
        if (!scope.Wait(idle.Task.Wait))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the view keeps the UI thread busy");
    }

    private void Open()
    {
        stage.Compile(call);
        _reached = ShowStage.Settings;
        SetCulture();
        _reached = ShowStage.Load;
        _reply.IsThemeApplied = stage.Dress(call);
        var standIns = new StandIns(_reply.StandIns);
        var design = new DesignObjects(call.Data, standIns, _reply);
        var data = call.Data.TypeName is null ? null : design.Make(null);
        var view = stage.Create(call, type => standIns.Construct(type, parameter => parameter.ParameterType.IsInstanceOfType(data) ? data : null));
        data ??= design.Make(stage.DesignDataOf(view, call));
        _reply.PathFaults = TypedPaths.Check(call.Paths);
        _reached = ShowStage.Run;
        stage.Open(view, data, call);
        _reply.DataType = data is null ? null : TypeNames.Display(data.GetType());
    }

    private void SetCulture()
    {
        var own = OwnCultures;
        var wanted = call.Culture is { } name ? CultureInfo.GetCultureInfo(name, predefinedOnly: true) : null;
        // The defaults outlast this turn of the dispatcher, which the thread's own may not.
        CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = wanted ?? own[0];
        CultureInfo.CurrentUICulture = CultureInfo.DefaultThreadCurrentUICulture = wanted ?? own[1];
        _reply.Culture = CultureInfo.CurrentCulture.Name is { Length: > 0 } known ? known : "invariant";
    }

    private bool Guarded(Action work)
    {
        try
        {
            work();
        }
        catch (Exception exception)
        {
            Fail(exception);
        }

        return _reply.Failure is null;
    }

    private void Fail(Exception exception)
    {
        var causes = new List<Exception>();
        for (var cause = exception; cause is not null; cause = cause.InnerException)
            causes.Add(cause);
        var refusal = causes.OfType<ProbeException>().FirstOrDefault();
        if (refusal is not null)
        {
            _reply.Failure ??= new ShowFailure { Stage = ShowStage.Settings, Message = refusal.Message };
            return;
        }

        var root = causes[^1];
        var inCode = ExceptionFacts.Describe(root);
        var inMarkup = causes.Select(stage.PositionOf).LastOrDefault(position => position is not null);
        var isOwnWords = _reached <= ShowStage.Settings || stage.PositionOf(root) is not null;
        var missingKey = LoadErrors.ArgumentOf(stage.MissingResourceFormat, root.Message);
        _reply.Failure ??= new ShowFailure
        {
            Stage = _reached,
            Message = LoadErrors.WithoutPosition(isOwnWords ? root.Message : inCode.Message, root),
            Source = inCode.Source ?? inMarkup,
            MissingResource = missingKey,
            WrongConverterType = missingKey is null ? LoadErrors.WrongConverterType(root) : null,
        };
    }
}
