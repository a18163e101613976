namespace Xamine.Probe.Hosting;

internal static class TaskFaults
{
    /// <summary>The app would get a fault that nobody has looked at as an unobserved exception.</summary>
    public static void ObserveFault(this Task task) => task.ContinueWith(
        failed => failed.Exception,
        CancellationToken.None,
        TaskContinuationOptions.OnlyOnFaulted | TaskContinuationOptions.ExecuteSynchronously,
        TaskScheduler.Default);
}
