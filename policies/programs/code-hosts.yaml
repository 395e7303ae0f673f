# What programs do on code hosts.
{}
