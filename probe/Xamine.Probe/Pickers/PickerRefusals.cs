namespace Xamine.Probe.Pickers;

/// <summary>Why a dialog was left as it is. No text holds a path, since a path may be private.</summary>
internal static class PickerRefusals
{
    public const string NotTaken = "the dialog did not take the path";
    public const string NotAccepted = "the dialog did not accept the entered path";
    public const string Changed = "the dialog no longer holds the entered path, so nothing was confirmed";
    public const string NotEntered = "no path was entered, so the dialog's own file was not overwritten";
    public const string OtherFile = "the dialog asked about a file other than the given one, and was told no";

    public static ProbeException Refusal(string why) => new(ErrorCode.OutcomeNotReached, why);
}
