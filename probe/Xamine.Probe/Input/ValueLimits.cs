using System.Globalization;

namespace Xamine.Probe.Input;

/// <summary>Refuses the values that a control's property would take and no user could enter.</summary>
public static class ValueLimits
{
    /// <summary>Returns the value to set on a range control.</summary>
    /// <param name="step">What is asked for.</param>
    /// <param name="minimum">The start of the range.</param>
    /// <param name="maximum">The end of the range.</param>
    /// <param name="frequency">The distance between the ticks that it snaps to, or zero.</param>
    /// <param name="ticks">The ticks that it snaps to, if it lists them.</param>
    public static double Number(
        SetNumberStep step, double minimum, double maximum, double frequency, IReadOnlyCollection<double> ticks)
    {
        var value = step.Value;
        if (value < minimum || value > maximum)
            throw Refusal($"it goes from {Text(minimum)} to {Text(maximum)}");
        IEnumerable<double> stops = ticks.Count > 0 ? ticks
            : frequency > 0 ? [minimum + (Math.Round((value - minimum) / frequency) * frequency)]
            : [value];
        var nearest = stops.Concat([minimum, maximum])
            .Where(stop => stop >= minimum && stop <= maximum)
            .OrderBy(stop => Math.Abs(stop - value))
            .First();
        if (Math.Abs(nearest - value) < 1e-9)
            return value;
        return step.TakesNearest
            ? nearest
            : throw Refusal($"it snaps to its ticks, and the nearest is {Text(nearest)}");
    }

    public static void CheckDate(DateTime? date, DateTime? first, DateTime? last, Func<DateTime, bool> isBlackedOut)
    {
        if (date is not { } day)
            return;
        if (day < first?.Date)
            throw Refusal($"its first date is {Values.ValueText.Describe(first.Value.Date)}");
        if (day > last?.Date)
            throw Refusal($"its last date is {Values.ValueText.Describe(last.Value.Date)}");
        if (isBlackedOut(day))
            throw Refusal("that date is blacked out");
    }

    public static void CheckTime(TimeSpan? time, int minuteStep, int secondStep)
    {
        if (time is { } own && (own.Minutes % minuteStep != 0 || own.Seconds % secondStep != 0))
            throw Refusal($"it goes in steps of {minuteStep} min and {secondStep} s");
    }

    private static string Text(double number) => Math.Round(number, 9).ToString(CultureInfo.InvariantCulture);

    private static ProbeException Refusal(string why) => new(ErrorCode.OutcomeNotReached, why);
}
