using System.Globalization;
using System.Runtime.InteropServices;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Preview;

/// <summary>Runs the steps of one <see cref="ShowCall"/>, which are the same in every framework.</summary>
internal sealed class ViewLoader(IPreviewAdapter preview, ShowCall call, RequestScope scope)
{
    private static readonly CultureInfo[] OwnCultures = [CultureInfo.CurrentCulture, CultureInfo.CurrentUICulture];

    private readonly ShowReply _reply = new() { System = RuntimeInformation.OSDescription };
    private ShowStage _reached;

    public static void Advance(IPreviewAdapter preview, TimeSpan time, RequestScope scope)
    {
        // An animation counts from the first tick that it sees.
        WaitUntilIdle(preview, scope);
        foreach (var step in new[] { TimeSpan.Zero, time })
        {
            if (preview.Thread.Run(scope, () => preview.Clock.Advance(step)))
                WaitUntilIdle(preview, scope);
        }
    }

    public ShowReply Run()
    {
        preview.OnException = Fail;
        try
        {
            if (preview.Thread.Run(scope, () => Guarded(Open)))
            {
                Advance(preview, TimeSpan.FromMilliseconds(call.TimeMs), scope);
                preview.Thread.Run(scope, () => Guarded(() => preview.Describe(call, _reply)));
            }

            return _reply;
        }
        finally
        {
            preview.OnException = null;
        }
    }

    private static void WaitUntilIdle(IPreviewAdapter preview, RequestScope scope)
    {
        var idle = new TaskCompletionSource();
        preview.Thread.PostWhenIdle(idle.SetResult);
        if (!scope.Wait(idle.Task.Wait))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the view keeps the UI thread busy");
    }

    private void Open()
    {
        preview.Compile(call);
        _reached = ShowStage.Settings;
        SetCulture();
        _reached = ShowStage.Load;
        _reply.IsThemeApplied = preview.ApplyTheme(call);
        var stubs = new StubFactory(_reply.StandIns);
        var design = new DesignObjects(call.Data, stubs, _reply);
        var data = call.Data.TypeName is null ? null : design.Make(null);
        var view = preview.Create(
            call,
            type => stubs.Construct(type, parameter => parameter.ParameterType.IsInstanceOfType(data) ? data : null));
        data ??= design.Make(preview.DesignDataOf(view, call));
        _reply.PathFaults = TypedPaths.Check(call.Paths);
        _reached = ShowStage.Run;
        preview.Open(view, data, call);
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
        var causes = Diagnostics.ExceptionFacts.Causes(exception);
        var refusal = causes.OfType<ProbeException>().FirstOrDefault();
        if (refusal is not null)
        {
            _reply.Failure ??= new ShowFailure { Stage = ShowStage.Settings, Message = refusal.Message };
            return;
        }

        var root = causes[^1];
        var inCode = ExceptionFacts.Describe(root);
        var inMarkup = causes.Select(preview.PositionOf).LastOrDefault(position => position is not null);
        var isLoaderMessage =
            (_reached <= ShowStage.Settings && inCode.Source is null) || preview.PositionOf(root) is not null;
        var missingKey = LoadErrors.ArgumentOf(preview.MissingResourceFormat, root.Message);
        _reply.Failure ??= new ShowFailure
        {
            Stage = _reached,
            Message = LoadErrors.WithoutPosition(isLoaderMessage ? root.Message : inCode.Message, root),
            Source = inCode.Source ?? inMarkup,
            MissingResource = missingKey,
            WrongConverterType = missingKey is null ? LoadErrors.WrongConverterType(root) : null,
            Running = RunningClasses.Of(causes, preview.ElementType),
        };
    }
}
